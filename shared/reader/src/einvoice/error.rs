//! Why XML is no e-invoice that can be read.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EInvoiceError {
    #[error("This XML is no UBL or CII e-invoice: its root element is <{0}>.")]
    NotAnInvoice(String),
    #[error("The XML is damaged: {0}.")]
    Malformed(String),
    #[error("The XML has a DOCTYPE, which an e-invoice must not have.")]
    Doctype,
    #[error("The XML is past the limit of {limit} {unit}.")]
    PastLimit { limit: usize, unit: &'static str },
}
