//! Words that give a bill its structure. `Label::has` explains the form.

pub const LINE: &str = "line|lines|mobile|wireless|cell|cellular|subscriber|msisdn|connection|service number|service no|\
    *rufnummer|mobilfunk*|mobilnummer|anschluss|ligne|linea|movil|mobiel*";
pub const NUMBER: &str = "number|no|nr|num|phone|telephone|*nummer|numero|telefono|telephone";
/// Before a long number, these say that it is no billed line.
pub const OTHER_NUMBER: &str = "tel|fax|call|calls|called|dial*|contact*|question*|support|help*|care|enquir*|inquir*|\
    customer*|hotline|toll|account*|acct|invoice|bill|statement|vat|tax|ein|abn|iban|bank|routing|ref|reference|order|\
    company|registered|imei|sim|iccid|box|kunden*|rechnung*|*konto*|ust*|steuer*|client*|facture|factura|compte|cuenta|\
    siret|klant*";
pub const PERSON: &str = "user|name|employee|holder|assigned|owner|department|dept|cost centre|cost center|nutzer|\
    mitarbeiter|teilnehmer|kostenstelle|utilisateur|nom|usuario|nombre|utente|gebruiker";
pub const DESCRIPTION: &str = "description|item|items|detail|details|particulars|product|charge type|type|beschreibung|\
    bezeichnung|leistung*|position|designation|libelle|concepto|descripcion|descrizione|omschrijving";
pub const AMOUNT: &str = "amount|amt|charge|charges|cost|costs|price|fee|fees|value|net|betrag|preis|kosten|netto*|\
    montant|prix|ht|importe|precio|importo|bedrag";
pub const NET: &str = "net|netto*|ht|ex|exc|excl*|before tax";
pub const GROSS: &str = "gross|brutto*|ttc|inc|incl*";
pub const RATE: &str = "rate|unit|each|per|einzel*|unitaire|unitario";
pub const QUANTITY: &str = "qty|quantity|units|menge|anzahl|qte|quantite|cantidad|quantita|aantal";
pub const DATE: &str = "date|dates|period|from|to|datum|zeitraum|von|bis|periode|periodo|fecha";
pub const CALL_LIST: &str = "called|dialled|dialed|destination|time|ziel*|uhrzeit|heure|hora";
pub const MESSAGES: &str = "sms|mms|text|texts|message*|msgs|nachrichten";
pub const MINUTES: &str = "min|mins|minute*|minut*|mn|h|hr|hrs|hours|std";

/// What an earlier bill left, and what is to pay: never one of this period's charges.
pub const BALANCE: &str = "balance|previous bill|last bill|payment received|payments|payment thank|paid|due|to pay|payable|\
    saldo|zahlung*|zahlbetrag|zu zahlen|solde|a payer|a pagar|te betalen";
pub const CARRIED: &str = "carried forward|brought forward|carried over|ubertrag|a reporter|report";
pub const SUBTOTAL: &str = "subtotal|sub total|zwischensumme|sous total|subtotaal|subtotale|before tax*|total ht|\
    nettobetrag|summe netto|base imponible";
pub const SERVICE_CHARGES: &str = "service charges|line charges|net total|total net|net amount|net charges|\
    current charges|new charges";
/// A heading with one of these ends the section of a phone line.
pub const WHOLE_BILL: &str = "account|bill summary|invoice summary|your bill|all lines|kundenkonto|rechnungsubersicht|\
    compte|cuenta";
pub const PERIOD: &str = "period|cycle|billing month|bill month|service dates|billing dates|service from|charges for|\
    bill for|covers|covering|*zeitraum|abrechnungsmonat|periode|periodo|*periode";
pub const OTHER_PERIOD: &str = "contract|term|next|previous|last|minimum|*laufzeit|engagement";
pub const FROM: &str = "from|start*|begin*|von|vom|du|desde|dal|van";
pub const UNTIL: &str = "to|end*|through|until|bis|au|hasta|al|tot";
