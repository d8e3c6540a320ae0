//! What a reader did not find, and what the page does not bear out.

use std::fmt;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::list::joined;
use super::subject::Subject;
use crate::country::Country;
use crate::money::Currency;
use crate::proposal::Kind;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadingFault {
    // These four are in the words of whoever read the file.
    Unreadable(String),
    Abstained(String),
    Failed(String),
    Unsure(String),

    NotBookable(Kind),
    SeveralDocuments,
    TooManyAccounts { most: usize },
    NoVendor,
    UncertainVendor(String),
    NoDate { read: Option<String> },
    NoTotal,
    NotANumber(String),
    NotShown { what: Subject, read: String },
    LeftOut { what: Subject, shown: String },
    MoreTax { read: Decimal, shown: Decimal },
    OtherCountry { read: Country, shown: Vec<Country> },

    TwoDates { shown: String, days: Vec<Date> },
    RivalDate { read: String, shown: String },
    UncertainDate(String),
    FaintDate { shown: String, others: Vec<Date> },

    OpenCurrency { possible: Vec<Currency>, sign: Option<String> },
    OtherCurrency { read: String, shown: Currency },
    OtherScale(Currency),

    Balance(Decimal),
    Superseded { total: Decimal, row: String },
    RivalTotal { total: Decimal, row: String },
    Unfinished { total: Decimal, row: String },
    UnnamedTotal(Decimal),
    Caveat { total: Decimal, row: String },
    OtherSign { is_refund: bool, size: Decimal, read: String },
    UnclearSign(Decimal),
    TooFine(Decimal),
    Unproved(Decimal),
    Faint(Decimal),

    AttachedToCreditNote(Decimal),
    AttachedTotal { stated: Decimal, shown: Option<Decimal> },
    AttachedCurrency { stated: Currency, shown: String },
}

impl ReadingFault {
    pub fn code(&self) -> Code {
        use ReadingFault::*;
        match self {
            Unreadable(_) => Code::UnreadableFile,
            Abstained(_) => Code::Abstained,
            Failed(_) => Code::ReaderFailed,
            NotBookable(_) => Code::NotAReceipt,
            SeveralDocuments => Code::SeveralDocuments,
            NoVendor | NoDate { .. } | NoTotal => Code::MissingField,
            TwoDates { .. } => Code::AmbiguousDate,
            OpenCurrency { .. } => Code::AmbiguousCurrency,
            NotShown { .. } | LeftOut { .. } | MoreTax { .. } | OtherCountry { .. } => Code::Unwitnessed,
            OtherCurrency { .. } | Balance(_) | Superseded { .. } | OtherSign { .. } => Code::Unwitnessed,
            AttachedToCreditNote(_) | AttachedTotal { .. } | AttachedCurrency { .. } => Code::Unwitnessed,
            UncertainVendor(_) | FaintDate { .. } => Code::LowConfidence,
            Unsure(_) | TooManyAccounts { .. } | NotANumber(_) | RivalDate { .. } => Code::LowConfidence,
            UncertainDate(_) | OtherScale(_) | RivalTotal { .. } | Unfinished { .. } => Code::LowConfidence,
            UnnamedTotal(_) | Caveat { .. } | UnclearSign(_) | TooFine(_) | Unproved(_) | Faint(_) => {
                Code::LowConfidence
            }
        }
    }
}

impl fmt::Display for ReadingFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ReadingFault::*;
        f.write_str(&match self {
            Unreadable(why) | Abstained(why) | Failed(why) | Unsure(why) => why.clone(),
            NotBookable(kind) => format!("This is {}, which is not booked.", described(*kind)),
            SeveralDocuments => {
                "The file holds more than one receipt or invoice. Split it, or send each as a file of its own.".into()
            }
            TooManyAccounts { most } => format!("It names more than {most} bank accounts, and only those are checked."),
            NoVendor => "No vendor's name was found.".into(),
            UncertainVendor(read) => format!("It is not certain that \"{read}\" is the vendor's name."),
            NoDate { read: None } => "No date was found.".into(),
            NoDate { read: Some(read) } => format!("No date was found: \"{read}\" is none."),
            NoTotal => "No total was found. One that is not printed is never worked out.".into(),
            NotANumber(read) => format!("\"{read}\" is not a number."),
            NotShown { what, read } => format!("The page does not show \"{read}\" as {}.", what.claimed()),
            LeftOut { what, shown } => format!("The page shows {} \"{shown}\", which the reading lacks.", what.shown()),
            MoreTax { read, shown } => format!("The reading has {read} of tax, but the page shows {shown}."),
            OtherCountry { read, shown } => {
                format!("The vendor was read as in {read}, but the page points to {}.", joined(shown, " or "))
            }
            TwoDates { shown, days } => format!("\"{shown}\" can be {}.", one_of(days)),
            RivalDate { read, shown } => {
                format!("The date was read as \"{read}\", but the page also shows \"{shown}\".")
            }
            UncertainDate(shown) => format!("The date \"{shown}\" is not certain."),
            FaintDate { shown, others } => {
                format!("The date \"{shown}\" is not printed clearly, and may be {}.", one_of(others))
            }
            OpenCurrency { possible, .. } if matches!(possible.len(), 2 | 3) => {
                format!("The amounts can be in {}.", joined(possible, " or "))
            }
            OpenCurrency { sign: Some(sign), possible } if possible.is_empty() => {
                format!("It is not certain that \"{sign}\" is the total's currency, and the page shows no country.")
            }
            OpenCurrency { sign: Some(sign), .. } => {
                format!("\"{sign}\" stands for several currencies, and the page does not show which.")
            }
            OpenCurrency { sign: None, .. } => "The page shows neither a currency nor a country.".into(),
            OtherCurrency { read, shown } => {
                format!("The currency was read as {read}, but the page points to {shown}.")
            }
            OtherScale(currency) => {
                format!("The amounts were not read as {currency}, where their point or comma means something else.")
            }
            Balance(total) => {
                format!("{total} is a balance after earlier bills or payments, not this document's total.")
            }
            Superseded { total, row } => format!("{total} is not the final total: the page goes on with \"{row}\"."),
            RivalTotal { total, row } => format!("The total was read as {total}, but the page also shows \"{row}\"."),
            Unfinished { total, row } => {
                format!("{total} may not be the final total: the amount of \"{row}\" could not be read.")
            }
            UnnamedTotal(total) => format!("{total} seems to be the total, but the page does not call it so."),
            Caveat { total, row } => format!("{total} may not be what was spent: the page shows \"{row}\"."),
            OtherSign { is_refund, size, read } => {
                let shown = if *is_refund { "a refund" } else { "a purchase" };
                format!("The page shows {shown} of {size}, but the reading has \"{read}\".")
            }
            UnclearSign(size) => format!("It is not clear whether {size} was paid or refunded."),
            TooFine(total) => format!("The total of {total} has more decimals than its currency."),
            Unproved(total) => format!("No other figure on the page proves the total of {total}."),
            Faint(total) => format!("The total of {total} is not printed clearly enough."),
            AttachedToCreditNote(total) => {
                format!("The attached e-invoice charges {total}, but the page is a credit note.")
            }
            AttachedTotal { stated, shown: Some(shown) } => {
                format!("The attached e-invoice has a total of {stated}, but the page shows {shown}.")
            }
            AttachedTotal { stated, shown: None } => {
                format!("The attached e-invoice has a total of {stated}, which the page does not show.")
            }
            AttachedCurrency { stated, shown } => {
                format!("The attached e-invoice is in {stated}, but the page shows {shown}.")
            }
        })
    }
}

fn described(kind: Kind) -> &'static str {
    match kind {
        Kind::Receipt => "a receipt",
        Kind::CardSlip => "a card slip",
        Kind::Invoice => "an invoice",
        Kind::CreditNote => "a credit note",
        Kind::DeliveryNote => "a delivery note",
        Kind::Quote => "a quote or an order confirmation",
        Kind::ProForma => "a pro-forma or a draft, or a sale that was cancelled or declined",
        Kind::Reminder => "a reminder",
        Kind::Statement => "a statement",
        Kind::ChargeSummary => "a charge summary that waits for its receipt",
        Kind::Other => "a document other than a receipt or an invoice",
    }
}

fn one_of(days: &[Date]) -> String {
    joined(days.iter().map(|day| day.strftime("%-d %B %Y")), " or ")
}
