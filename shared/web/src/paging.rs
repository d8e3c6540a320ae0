//! A list, a page at a time.

use maud::Markup;

use crate::params::{Params, link};
use crate::view::pager;

pub const ROWS_PER_PAGE: usize = 100;

/// For a list that is read from behind the row whose key the address has as `after`. Read one row more than a page,
/// which says that there is another. This takes it off, and gives the links, which keep the `kept` fields.
pub fn turn<T>(
    rows: &mut Vec<T>,
    (page_size, key): (usize, impl Fn(&T) -> String),
    params: &Params,
    (path, kept): (&str, &[&str]),
) -> Markup {
    let has_more = rows.len() > page_size;
    rows.truncate(page_size);
    let page = |after: Option<&str>| {
        link(path, &kept.iter().map(|name| (*name, params.text(name))).chain([("after", after)]).collect::<Vec<_>>())
    };
    let first = params.text("after").map(|_| ("First page", page(None)));
    pager(first, rows.last().filter(|_| has_more).map(|last| ("Next page", page(Some(&key(last))))))
}
