//! What carriers call things, in English, German, French, Spanish, Italian and Dutch.
//!
//! A list holds folded phrases between bars. A phrase matches whole words; `*` lets the word go on.

use unicode_normalization::char::is_combining_mark;

use countersign_core::names::fold;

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
pub(super) const EXTRA: &str = "pack|package|bundle|add on|addon|bolt on|option|protection|insurance|subscription|\
    recurring|monthly|per month|*paket|*flat|*versicherung|monatlich*|assurance|mensuel*|bono|seguro|mensual|opzione|\
    *bundel";
pub(super) const SOME_EXTRAS: &str = "add|on|ons|addon*|bolt|extra*|feature*|option*|and|monthly|charge*|fee*|services";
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
pub(super) const OCCASIONAL: &str = "roaming|call|calls|sms|mms|text|texts|message*|messaging|usage|min|mins|minutes|\
    directory|long distance|purchase*|equipment|handset|device payment|accessor*|sim|replacement|repair|upgrade|\
    shipping|delivery|deposit|termination|cancellation|change|transfer|porting|admin*|interest|adjustment*|other|misc*|\
    top up|donation|verbindung*|gesprach*|anruf*|versand*|sonstige*|appel*|frais|autres|llamada*|otros|chiamate|gesprek*";
pub const ABROAD: &str = "roaming|international|abroad|ausland*|etranger";
pub const PART_MONTH: &str = "prorat*|pro rat*|partial*|part month|part of|part period|anteilig*|zeitanteilig*|\
    prorrat*|proporcional|rateo|naar rato";
pub(super) const DAYS: &str = "day|days|tag|tage|jours|dias|giorni|dagen";
pub(super) const EARLIER: &str = "previous|prior|last|earlier|vormonat*|precedent*|anterior|vorige";

/// Text as folded words. Letters and digits are separate words, so `10GB` is `10 GB`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(String);

impl Label {
    pub fn new(text: &str) -> Self {
        let mut spaced = String::new();
        // `Pro+` is another plan than `Pro`.
        let text = text.replace('+', " plus ");
        for word in text
            .split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
            .map(fold)
            .filter(|word| !word.is_empty())
        {
            let mut in_number = None;
            for c in word.chars() {
                if in_number.replace(c.is_numeric()) != Some(c.is_numeric()) {
                    spaced.push(' ');
                }
                spaced.push(c);
            }
        }
        Self(spaced + " ")
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    pub fn has(&self, list: &str) -> bool {
        list.split('|').any(|phrase| {
            self.0.match_indices(phrase.trim_matches('*')).any(|(at, found)| {
                (phrase.starts_with('*') || self.0[..at].ends_with(' '))
                    && (phrase.ends_with('*') || self.0[at + found.len()..].starts_with(' '))
            })
        })
    }

    /// What is left when `name` is taken out, if it is there. A scan may have spaces inside its words.
    pub fn without(&self, name: &Self) -> Option<Self> {
        let (words, wanted): (Vec<&str>, String) = (self.words().collect(), name.words().collect());
        (0..words.len()).find_map(|first| {
            let mut rest = wanted.as_str();
            for (at, word) in words.iter().enumerate().skip(first) {
                rest = rest.strip_prefix(word)?;
                if rest.is_empty() {
                    return Some(Self::new(&[&words[..first], &words[at + 1..]].concat().join(" ")));
                }
            }
            None
        })
    }

    /// `Plan, excl. VAT` is no tax.
    pub fn is_tax(&self) -> bool {
        self.has(TAX) && !self.has("ex|exc|excl*|before|plus|zzgl|ohne|hors|sin")
    }

    /// A row that sums others. `Total Mobile Protection` is a product.
    pub fn is_total(&self) -> bool {
        self.has(TOTAL) && !self.has("protection|insurance|care|security|pack")
    }
}
