//! The table of results, and the misses by their causes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use countersign_reader::Reader;

use crate::corpus::{CORPORA, GROUPS, UNMEASURED};
use crate::sample::Sample;
use crate::verdict::Verdict;

pub fn table(verdicts: &[Verdict]) {
    heading();
    for (group, _) in GROUPS.into_iter().filter(|(group, _)| *group != UNMEASURED) {
        let of = |corpora: &[&str]| -> Vec<&Verdict> {
            let is_in = |(corpus, its_group)| its_group == group && corpora.contains(&corpus);
            verdicts.iter().filter(|verdict| verdict.sample.counted.is_some_and(is_in)).collect()
        };
        row(group, &of(&CORPORA));
        if CORPORA.iter().all(|corpus| !of(&[corpus]).is_empty()) {
            CORPORA.iter().for_each(|corpus| row(&format!("  {corpus}"), &of(&[corpus])));
        }
    }
}

/// A row for each run of samples of one set, and one for all.
pub fn table_by_set(verdicts: &[Verdict]) {
    let set = |verdict: &Verdict| verdict.sample.name.split('/').next().unwrap_or_default().to_owned();
    let all: Vec<&Verdict> = verdicts.iter().collect();
    heading();
    all.chunk_by(|one, other| set(one) == set(other)).for_each(|members| row(&set(members[0]), members));
    row("all", &all);
}

fn heading() {
    println!("{:24} {:>5} {:>16} {:>16} {:>6} {:>7}", "", "files", "booked", "vendor right", "wrong", "abroad");
}

fn row(name: &str, verdicts: &[&Verdict]) {
    let booked = share(verdicts.iter().filter(|it| it.sample.label.is_bookable()).map(|it| it.is_booked()));
    let vendor = share(verdicts.iter().filter(|it| it.is_booked()).filter_map(|it| it.has_right_vendor()));
    let wrong = verdicts.iter().filter(|it| it.is_wrong(&it.home)).count();
    let abroad = verdicts.iter().filter(|it| it.is_wrong(&it.abroad)).count();
    println!("{name:24} {:5} {booked:>16} {vendor:>16} {wrong:6} {abroad:7}", verdicts.len());
}

fn share(marks: impl Iterator<Item = bool>) -> String {
    let (hits, all) = marks.fold((0, 0), |(hits, all), mark| (hits + u32::from(mark), all + 1_u32));
    format!("{hits}/{all} {:5.1}%", 100.0 * f64::from(hits) / f64::from(all.max(1)))
}

/// The commonest cause first. Wrong bookings are always listed one by one, and the rest if `in_full`.
pub fn misses(verdicts: &[Verdict], in_full: bool) {
    let mut by_cause: BTreeMap<String, Vec<&Verdict>> = BTreeMap::new();
    for verdict in verdicts {
        cause(verdict).into_iter().for_each(|cause| by_cause.entry(cause).or_default().push(verdict));
    }
    let mut by_cause: Vec<_> = by_cause.into_iter().collect();
    by_cause.sort_by_key(|(_, missed)| Reverse(missed.len()));
    for (cause, missed) in by_cause {
        let is_right = |it: &&&Verdict| it.misread(&it.home).is_empty() && it.has_right_vendor() != Some(false);
        println!("{:4} {cause} ({} read right)", missed.len(), missed.iter().filter(is_right).count());
        for verdict in missed.iter().filter(|it| in_full || it.is_wrong(&it.home) || it.is_wrong(&it.abroad)) {
            println!("       {}: {}", verdict.sample.name, details(verdict).join("; "));
        }
    }
}

fn cause(verdict: &Verdict) -> Option<String> {
    if verdict.is_wrong(&verdict.home) || verdict.is_wrong(&verdict.abroad) {
        return Some("WRONG".to_owned());
    }
    match &verdict.causes()[..] {
        [] => (verdict.has_right_vendor() == Some(false)).then(|| "booked under another name".to_owned()),
        _ if !verdict.sample.label.is_bookable() => None,
        [cause] => Some(format!("{cause} alone")),
        _ => Some("several causes".to_owned()),
    }
}

fn details(verdict: &Verdict) -> Vec<String> {
    let (read, label) = (&verdict.names, verdict.sample.label.vendor.as_deref());
    let vendor = (verdict.has_right_vendor() == Some(false))
        .then(|| format!("vendor {read:?}, label {:?}", label.unwrap_or_default()));
    let reasons = verdict.home.reasons.iter().map(ToString::to_string);
    verdict.misread(&verdict.home).into_iter().chain(vendor).chain(reasons).collect()
}

pub fn rows(sample: &Sample) {
    let survey = Reader::builtin().survey(&sample.evidence.witness);
    println!("{}: {:?} from {:?}", sample.name, survey.kind, survey.locale.countries);
    for name in &survey.parties.names {
        println!("  {:4.0}‰ {}", name.probability * 1000.0, name.text);
    }
    for (at, row) in survey.sheet.rows.iter().enumerate() {
        let roles = survey.figures_in(at).iter().map(|it| format!("  <{:?} {}>", it.role, it.value));
        let dates = survey.dates.iter().filter(|it| it.span.row == at).map(|it| format!("  <{:?}>", it.caption));
        println!("  {}{}", row.text.replace('\t', " | "), roles.chain(dates).collect::<String>());
    }
}
