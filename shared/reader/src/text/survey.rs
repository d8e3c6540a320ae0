//! Everything that a page shows by itself. The built-in reader starts from it, and every proposal is held against it.

use std::sync::Arc;

use super::amount::Notation;
use super::codes::{self, Coded};
use super::dating::{self, Dated};
use super::figures::{self, Figure};
use super::locale::Locale;
use super::parties::Parties;
use super::references::{self, Names, Reference};
use super::sheet::{Sheet, Span};
use super::words::{Term, Vocabulary};
use super::{kinds, labelling, several};
use crate::scorer::Models;
use countersign_core::page::Witness;
use countersign_core::proposal::Kind;
use countersign_core::single::single;

#[derive(Clone, Debug)]
pub struct Survey {
    pub sheet: Sheet,
    pub models: Models,
    /// It has pages, and none went through OCR.
    pub exact: bool,
    pub notation: Notation,
    pub figures: Vec<Figure>,
    pub dates: Vec<Dated>,
    pub coded: Vec<Coded>,
    pub references: Vec<Reference>,
    pub parties: Parties,
    pub locale: Locale,
    pub kind: Kind,
    pub title: Option<Span>,
    pub second_document: Option<Span>,
}

impl Survey {
    /// By the built-in word table and weights.
    pub fn of(witness: &Witness) -> Self {
        Self::with(witness, Vocabulary::builtin(), Models::builtin())
    }

    pub(crate) fn with(witness: &Witness, vocabulary: Arc<Vocabulary>, models: Models) -> Self {
        let (sheet, exact) = (Sheet::with(witness, vocabulary), !witness.pages.is_empty() && witness.is_exact());
        let mut notation = Notation { mark: sheet.mark, currency: None };
        let mut figures = labelling::figures(&sheet, notation);
        let parties = Parties::find(&sheet, &figures, witness.pages.first(), &models);
        let locale = Locale::of(&sheet, &parties);
        // The currency says whether amounts have decimals, and the amounts were needed to find it.
        notation.currency = single(locale.currencies(None, None).into_iter());
        if notation.prints_whole() || notation.scale() != 2 {
            figures = labelling::figures(&sheet, notation);
        }
        let (kind, title) = kinds::kind(&sheet, &figures);
        let (dates, references) = (dating::find(&sheet, kind), references::find(&sheet));
        let second_document = several::second_document(&sheet, &figures, &references);
        Self {
            coded: codes::find(witness, &figures),
            sheet,
            models,
            exact,
            notation,
            figures,
            dates,
            references,
            parties,
            locale,
            kind,
            title,
            second_document,
        }
    }

    pub fn named(&self, names: Names) -> impl Iterator<Item = &Reference> {
        self.references.iter().filter(move |reference| reference.names == names)
    }

    /// The document's own numbers, the likeliest first. A credit note also cites the invoice that it corrects.
    pub fn numbers(&self) -> Vec<&Reference> {
        let mut numbers: Vec<&Reference> = self.named(Names::Document).collect();
        let is_own = |reference: &&Reference| reference.caption.has(Term::CreditNote);
        if self.kind == Kind::CreditNote && numbers.iter().any(is_own) {
            numbers.retain(is_own);
        }
        numbers
    }

    /// The buyer's order that an invoice cites.
    pub fn order(&self) -> Option<&Reference> {
        let is_invoice = matches!(self.kind, Kind::Invoice | Kind::CreditNote);
        self.named(Names::PurchaseOrder).chain(self.named(Names::Order)).next().filter(|_| is_invoice)
    }

    pub fn figures_in(&self, row: usize) -> &[Figure] {
        figures::in_row(&self.figures, row)
    }
}
