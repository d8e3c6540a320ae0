//! Three-way matching of invoices, orders and deliveries.
