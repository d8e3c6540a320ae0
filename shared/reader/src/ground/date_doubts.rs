//! No sum proves a date. It must be the page's only one of its kind, and be legible or borne out by other print.

use jiff::civil::Date;

use crate::text::date::Order;
use crate::text::date_captions::Caption;
use crate::text::dating::Dated;
use crate::text::figures::{Figure, Role};
use crate::text::locale::Locale;
use crate::text::sheet::Cell;
use crate::text::survey::Survey;
use crate::text::words::{self, Term};
use countersign_core::proposal::Kind;
use countersign_core::reason::{ReadingFault, Reason};

/// The certainty of the weakest character, in percent. Faded digits are misread at up to 98.
const MIN_LONE_CONFIDENCE: u8 = 99;
/// A weekday gives away six in seven misreadings.
const MIN_CONFIDENCE_WITH_WEEKDAY: u8 = 90;
/// For the clearest print of a date that is printed more than once.
const MIN_REPEATED_CONFIDENCE: u8 = 80;
/// A print with no more says nothing against a clear one.
const ILLEGIBLE: u8 = 50;
const MIN_DATE_DIGITS: usize = 3;
/// A bill that is closed after midnight was opened this late at the earliest, and is closed by the other hour.
const NIGHT_HOURS: (i8, i8) = (18, 6);

/// `days` are what `shown` can mean, and `misread` what it can if one of its digits is another.
pub fn check(survey: &Survey, locale: &Locale, shown: &Dated, days: &[Date], misread: Vec<Date>) -> Option<Reason> {
    let sheet = &survey.sheet;
    let text = sheet.text(&shown.span);
    let agrees = |dated: &&Dated| dated.date.readings.iter().any(|(_, day)| days.contains(day));
    let (prints, others): (Vec<&Dated>, Vec<&Dated>) = survey.dates.iter().partition(agrees);
    let claim = Claim { survey, shown, days };
    let rivals: Vec<&Dated> = others.into_iter().filter(|other| claim.is_rivalled_by(other)).collect();
    // A digit that is misread once is outvoted. Another day altogether is not.
    let votes = prints.iter().filter(|print| print.caption >= Caption::Bare).count();
    let is_clearer = |other: &Dated| {
        sheet.confidence(&shown.span) >= MIN_LONE_CONFIDENCE && sheet.confidence(&other.span) <= ILLEGIBLE
    };
    let is_outvoted =
        |other: &&Dated| (votes > 1 || is_clearer(other)) && rivals.len() == 1 && claim.could_be_misread_as(other);
    if let Some(other) = rivals.iter().copied().find(|other| !is_outvoted(other)) {
        let rival = ReadingFault::RivalDate { read: text.to_owned(), shown: sheet.text(&other.span).to_owned() };
        return Some(Reason::from(rival).at(Some(sheet.region(&other.span))));
    }
    let clearest = prints.iter().map(|dated| sheet.confidence(&dated.span)).max().unwrap_or_default();
    let is_on_weekday = shown.weekday.map(|weekday| days.iter().any(|day| day.weekday() == weekday));
    // A weekday that chose between two readings has been used up.
    let has_one_reading =
        shown.date.days(&[Order::DayFirst, Order::MonthFirst]).len() == 1 || locale.country().is_some();
    let are_ruled_out = !misread.is_empty() && misread.iter().all(|day| Some(day.weekday()) != shown.weekday);
    let least = match prints.len() {
        1 if shown.caption == Caption::InSentence || claim.is_in_footer() || claim.is_of_event() => None,
        _ if claim.is_after_due_date() || claim.stands_in_for_unread() => None,
        _ if sheet.rows[shown.span.row].exact => Some(0),
        _ if is_on_weekday == Some(false) => None,
        1 if claim.is_in_a_code() => Some(MIN_REPEATED_CONFIDENCE),
        1 if is_on_weekday.is_some() && has_one_reading && are_ruled_out => Some(MIN_REPEATED_CONFIDENCE),
        1 if is_on_weekday.is_some() && has_one_reading => Some(MIN_CONFIDENCE_WITH_WEEKDAY),
        1 if looks_misread(survey, locale, shown) => None,
        1 => Some(MIN_LONE_CONFIDENCE),
        _ => Some(MIN_REPEATED_CONFIDENCE),
    };
    let fault = match least {
        Some(least) if clearest >= least => return None,
        Some(_) if !misread.is_empty() => ReadingFault::FaintDate { shown: text.to_owned(), others: misread },
        _ => ReadingFault::UncertainDate(text.to_owned()),
    };
    Some(Reason::from(fault).at(Some(sheet.region(&shown.span))))
}

/// That `shown` is the document's date.
struct Claim<'a> {
    survey: &'a Survey,
    shown: &'a Dated,
    days: &'a [Date],
}

impl Claim<'_> {
    fn is_rivalled_by(&self, other: &Dated) -> bool {
        let (shown, is_receipt) = (self.shown, self.survey.kind == Kind::Receipt);
        let row = &self.survey.sheet.rows[other.span.row];
        let is_timed = other.caption >= Caption::Dated && !row.times.is_empty() && !row.exact;
        // On a till receipt the date with a time may be that of a reprint.
        let is_original = shown.caption == Caption::Dated && other.caption == Caption::Bare;
        let has_claim = other.caption == shown.caption
            || is_receipt && (is_original || is_timed && !self.could_be_misread_as(other));
        let is_explained = self.is_deadline(other) || self.is_long_past(other) || self.is_same_night(other);
        has_claim && !(is_receipt && is_explained) && !self.is_cut_short(other)
    }

    fn is_same_night(&self, other: &Dated) -> bool {
        let hour = |dated: &Dated| self.survey.sheet.rows[dated.span.row].times.first().map(|(_, time)| time.hour());
        let is_next = |day: &Date| self.days.iter().any(|own| own.tomorrow().is_ok_and(|next| next == *day));
        hour(self.shown)
            .zip(hour(other))
            .is_some_and(|(opened, closed)| opened >= NIGHT_HOURS.0 && closed < NIGHT_HOURS.1)
            && other.date.days(&[]).iter().any(is_next)
    }

    /// A till prints no later date of its own without a time or a label: that is the end of an offer or of returns.
    fn is_deadline(&self, other: &Dated) -> bool {
        let orders: Vec<Order> = self
            .shown
            .date
            .readings
            .iter()
            .filter(|(_, day)| self.days.contains(day))
            .map(|(order, _)| *order)
            .collect();
        let is_later = other.date.days(&orders).iter().all(|day| self.days.iter().all(|own| day > own));
        let is_apart = other.is_worded || self.shown.caption > other.caption && !self.could_be_misread_as(other);
        other.caption == Caption::Bare && is_later && is_apart && !self.shown.is_worded
    }

    /// Tills print the days of their licences and of new taxes. No reprint comes a year late.
    fn is_long_past(&self, other: &Dated) -> bool {
        let rows = &self.survey.sheet.rows;
        let is_old = |day: &Date| self.days.iter().all(|own| own.duration_since(*day).as_hours() > 24 * 365);
        let is_timed = |dated: &Dated| !rows[dated.span.row].times.is_empty();
        is_timed(self.shown)
            && !is_timed(other)
            && other.date.days(&[]).iter().all(is_old)
            && !self.could_be_misread_as(other)
    }

    fn could_be_misread_as(&self, other: &Dated) -> bool {
        let is_near = |day: &Date| {
            self.days
                .iter()
                .any(|own| strsim::hamming(&own.to_string(), &day.to_string()).is_ok_and(|digits| digits < 2))
        };
        !self.survey.sheet.rows[other.span.row].exact && other.date.readings.iter().any(|(_, day)| is_near(day))
    }

    /// The recogniser loses a faint first digit far more often than it makes one up.
    fn is_cut_short(&self, other: &Dated) -> bool {
        let sheet = &self.survey.sheet;
        !sheet.rows[other.span.row].exact && sheet.text(&self.shown.span).get(1..) == Some(sheet.text(&other.span))
    }

    /// Under the sums, a date among words that we do not know is as likely a deadline.
    fn is_in_footer(&self) -> bool {
        let is_above =
            |figure: &Figure| figure.is(&[Role::Total, Role::Due, Role::Net]) && figure.row() < self.shown.span.row;
        self.shown.caption == Caption::Bare && self.shown.is_worded && self.survey.figures.iter().any(is_above)
    }

    /// A ticket is often bought before the day that it is for.
    fn is_of_event(&self) -> bool {
        let sheet = &self.survey.sheet;
        let marks = sheet.cells().filter(|cell| cell.phrase.has(Term::Admission));
        // A restaurant numbers several seats.
        let mut words: Vec<String> =
            marks.filter_map(|cell| words::split(sheet.text(&cell.span)).into_iter().next()).collect();
        words.dedup();
        let has_change = self.survey.figures.iter().any(|figure| figure.role == Role::Change);
        words.len() > 1 && self.shown.caption < Caption::Issued && self.survey.dates.len() == 1 && !has_change
    }

    /// The field for the document's own date holds something that does not read as one, so an order's was taken.
    fn stands_in_for_unread(&self) -> bool {
        let sheet = &self.survey.sheet;
        let is_unread = |caption: &Cell| {
            let (row, start) = (&sheet.rows[caption.span.row], caption.span.range.start);
            let label = sheet.phrase(row.text[start..].split([':', '\t']).next().unwrap_or_default());
            let is_own = label.has(Term::Date) && label.is_plain() && label.has_only(&[Term::Date, Term::Invoice]);
            let is_filled = row.text[start..].matches(char::is_numeric).count() >= MIN_DATE_DIGITS;
            is_own && is_filled && row.dates.iter().all(|date| date.range.start < start)
        };
        sheet.is_letter
            && self.shown.caption < Caption::Dated
            && sheet.cells().filter(|cell| cell.phrase.has(Term::Date)).any(is_unread)
    }

    /// Then day and month are not in their country's order, as when a branch abroad uses American software.
    fn is_after_due_date(&self) -> bool {
        let [day] = self.days else { return false };
        let order = self.shown.date.readings.iter().find(|(_, reading)| reading == day).map(|(order, _)| *order);
        let mut due = self.survey.dates.iter().filter(|dated| dated.caption == Caption::Due);
        let has_two_readings = self.shown.date.days(&[Order::DayFirst, Order::MonthFirst]).len() > 1;
        has_two_readings && due.next().is_some_and(|due| due.date.days(order.as_slice()).iter().all(|due| due < day))
    }

    /// Tills put the day in their receipt numbers and bar codes.
    fn is_in_a_code(&self) -> bool {
        let [day] = self.days else { return false };
        let codes = ["%y%m%d", "%d%m%y", "%d%m%Y", "%m%d%y"].map(|form| day.strftime(form).to_string());
        self.survey.sheet.rows.iter().any(|row| {
            let mut found = codes.iter().flat_map(|code| row.text.match_indices(code));
            found.any(|(at, code)| !row.in_date_or_time(&(at..at + code.len())))
        })
    }
}

fn looks_misread(survey: &Survey, locale: &Locale, shown: &Dated) -> bool {
    let sheet = &survey.sheet;
    let (text, after) = (sheet.text(&shown.span), &sheet.rows[shown.span.row].text[shown.span.range.end..]);
    let usual = locale.date_orders(&[], shown.date.separator, survey.notation.mark);
    let has_long_year = text.len() > "16/03/26".len();
    let is_usual = |(order, _): &(Order, Date)| usual.contains(order) || *order == Order::YearFirst && has_long_year;
    // American tills keep their order abroad.
    let near = sheet.rows.iter().skip(shown.span.row.saturating_sub(1)).take(3);
    let mut times = near.flat_map(|row| row.times.iter().map(|(time, _)| &row.text[time.clone()]));
    let is_american = times.any(|time| time.contains(['M', 'm']));
    let is_unusual = shown.date.separator.is_some() && !is_american && !shown.date.readings.iter().any(is_usual);
    // Where one part is padded, a single digit beside it has lost its neighbour. Only Americans write `3/05/26`.
    let parts: Vec<&str> = text.split(['.', '/', '-']).collect();
    let lost_digit = match parts[..] {
        [first, second, _] if first.len() == 1 => second.starts_with('0') && usual == [Order::DayFirst],
        [first, second, _] if second.len() == 1 => first.starts_with('0'),
        [year, month, day] => year.len() == 4 && day.len() == 1 && (month.starts_with('0') || text.contains('-')),
        _ => false,
    };
    // As in `16.03.20 6`.
    let lost_year =
        !has_long_year && text.ends_with("20") && matches!(after.as_bytes(), [b' ', b'0'..=b'9', b' ' | b'\t', ..]);
    // `2/07/2026` after a gap may be what is left of December.
    let follows_gap = sheet.rows[shown.span.row].text[..shown.span.range.start].ends_with('\t');
    let left_gap = follows_gap && matches!(parts[..], ["1" | "2", second, _] if second.starts_with('0'));
    is_unusual || lost_digit || lost_year || left_gap
}
