mod orders;
mod rates;
mod table;
mod tax;
