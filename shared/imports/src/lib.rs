//! Rates, orders and deliveries from CSV as spreadsheets save it.
