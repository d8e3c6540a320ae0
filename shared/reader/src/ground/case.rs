//! A proposal while it is held against its page, and the doubts that this raises.

use countersign_core::extraction::Extraction;
use countersign_core::page::Region;
use countersign_core::proposal::{Origin, Printed, Proposal};
use countersign_core::reason::{ReadingFault, Reason, Subject};

use crate::text::sheet::Span;
use crate::text::survey::Survey;

/// The field whose correction mends a doubt.
#[derive(Clone, Copy)]
pub enum About {
    Whole,
    Vendor,
    Country,
    Number,
    Order,
    Currency,
    Total,
    Tax,
    /// The lines as an order is matched on them.
    Lines,
}

pub struct Case<'a> {
    pub proposal: &'a Proposal,
    pub survey: &'a Survey,
    doubts: Vec<(About, Reason)>,
}

impl<'a> Case<'a> {
    pub fn new(proposal: &'a Proposal, survey: &'a Survey) -> Self {
        Self { proposal, survey, doubts: Vec::new() }
    }

    /// What XML states has one reading, and need not be on a page.
    pub fn is_stated(&self) -> bool {
        self.proposal.origin == Origin::EInvoice
    }

    pub fn object(&mut self, about: About, fault: ReadingFault, region: Option<Region>) {
        self.doubts.push((about, Reason::from(fault).at(region)));
    }

    pub fn not_on_page(&mut self, about: About, what: Subject, printed: &Printed) {
        self.doubts.push((about, not_shown(what, printed)));
    }

    pub fn left_out(&mut self, about: About, what: Subject, span: &Span) {
        let sheet = &self.survey.sheet;
        self.object(
            about,
            ReadingFault::LeftOut { what, shown: sheet.text(span).to_owned() },
            Some(sheet.region(span)),
        );
    }

    pub fn hand_over(self, found: &mut Extraction) {
        for (about, doubt) in self.doubts {
            doubt.add_to(match about {
                About::Whole => &mut found.doubts,
                About::Vendor => &mut found.seller.name.doubts,
                About::Country => &mut found.seller.country.doubts,
                About::Number => &mut found.number.doubts,
                About::Order => &mut found.order_number.doubts,
                About::Currency => &mut found.currency.doubts,
                About::Total => &mut found.total.doubts,
                About::Tax => &mut found.tax.doubts,
                About::Lines => &mut found.line_doubts,
            });
        }
    }
}

pub fn not_shown(what: Subject, printed: &Printed) -> Reason {
    Reason::from(ReadingFault::NotShown { what, read: printed.text.clone() }).at(printed.region)
}

pub fn given(printed: Option<&Printed>) -> Option<&Printed> {
    printed.filter(|printed| !printed.text.trim().is_empty())
}
