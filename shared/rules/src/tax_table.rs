//! The tax rates that applied in a country on a day.
