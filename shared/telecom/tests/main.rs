mod audit;
mod letters;
mod reading;
