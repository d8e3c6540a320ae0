//! What carriers call things, in English, German, French, Spanish, Italian and Dutch.
//! `Label::has` explains the form.

use crate::label::Label;

pub const ACCOUNT: &str = "account*|acct|acc|a c|ban|customer|client*|contract|kunden*|*konto*|vertrag*|compte|contrat*|\
    cuenta|conto|klant*";
pub const TELECOM: &str = "mobil*|wireless|cellular|telecom*|telekom*|roaming|airtime|sim|gb|mb|minutes|minuten|minutos|\
    minuti|voice|line rental|rufnummer*|forfait|movil*";
pub const TOTAL: &str = "total*|subtotal*|sum|*summe|gesamt*|totaal|subtotaal|carried forward|brought forward|ubertrag";
pub const TAX: &str = "tax|taxes|vat|gst|hst|pst|qst|surcharge*|regulatory|government*|universal service|usf|911|levy|\
    mwst|ust|*steuer|tva|iva|btw|impuesto*";
pub const USAGE: &str = "usage|used|*verbrauch*|nutzung|genutzt|consomm*|consum*|verbruik*|gebruikt";
pub const ALLOWANCE: &str = "allowance|included|incl|inclusive|limit|allowed|quota|remaining|left|unused|inklusiv*|rest*|\
    inclus*|incluid*";
pub const PART_OF: &str = "of|von|sur|de|di|van";
pub const DATA: &str = "data|daten*|donnees|datos|dati|internet|volume*";
pub const VOICE: &str = "voice|talk*|call|calls|min|mins|minute*|minut*|airtime|telefonie|sprach*|gesprach*|appels|voix|\
    voz|llamadas|voce|chiamate|bellen|belminuten";

pub const PLAN: &str = "plan|tariff|line rental|line access|access charge|access fee|monthly access|\
    monthly service|*tarif|tarifa|grundgebuhr|grundpreis|basispreis|forfait|abonnement|cuota|canone";
pub const EXTRA: &str = "pack|package|bundle|add on|addon|bolt on|option|protection|insurance|subscription|\
    recurring|monthly|per month|*paket|*flat|*versicherung|monatlich*|assurance|mensuel*|bono|seguro|mensual|opzione|\
    *bundel";
pub const SOME_EXTRAS: &str = "add|on|ons|addon*|bolt|extra*|feature*|option*|and|monthly|charge*|fee*|services";
pub const OVERAGE: &str = "overage*|excess|overuse|over allowance|over limit|over plan|over the|over your|data over|\
    out of bundle|out of plan|out of allowance|outside*|beyond|above allowance|additional data|extra data|add l data|\
    additional gb|extra gb|additional usage|extra usage|additional min*|extra min*|mehrverbrauch|zusatzvolumen|\
    zusatzliche daten*|zusatzliches daten*|zusatzdaten*|datenautomatik|uberschreitung|hors forfait|depassement|exceso|\
    datos adicionales|extra soglia|buiten bundel";
/// Said outright, so it outranks every other word.
pub const ONE_OFF: &str = "one time|onetime|one off|once off|non recurring|nonrecurring|einmal*|ponctuel*|unique|\
    unico|una tantum|eenmalig*|activation|aktivierung*|anschluss*|set up|setup|connection|reconnection|late|day pass|\
    daily|installment*|instalment*|ratenzahlung";
/// Use, goods and paperwork, unless the charge is also called an extra.
pub const OCCASIONAL: &str = "roaming|call|calls|sms|mms|text|texts|message*|messaging|usage|min|mins|minutes|\
    directory|long distance|purchase*|equipment|handset|device payment|accessor*|sim|replacement|repair|upgrade|\
    shipping|delivery|deposit|termination|cancellation|change|transfer|porting|admin*|interest|adjustment*|other|misc*|\
    top up|donation|verbindung*|gesprach*|anruf*|versand*|sonstige*|appel*|frais|autres|llamada*|otros|chiamate|gesprek*";
pub const PACK: &str = "pack|package|add on|addon|bolt on|*paket|monthly";
pub const ABROAD: &str = "roaming|international|abroad|ausland*|etranger";
pub const PART_MONTH: &str = "prorat*|pro rat*|partial*|part month|part of|part period|anteilig*|zeitanteilig*|\
    prorrat*|proporcional|rateo|naar rato";
pub const DAYS: &str = "day|days|tag|tage|jours|dias|giorni|dagen";
pub const EARLIER: &str = "previous|prior|last|earlier|vormonat*|precedent*|anterior|vorige";

impl Label {
    /// `Plan, excl. VAT` is no tax.
    pub fn is_tax(&self) -> bool {
        self.has(TAX) && !self.has("ex|exc|excl*|before|plus|zzgl|ohne|hors|sin")
    }

    /// A row that sums others. `Total Mobile Protection` is a product.
    pub fn is_total(&self) -> bool {
        self.has(TOTAL) && !self.has("protection|insurance|care|security|pack")
    }
}
