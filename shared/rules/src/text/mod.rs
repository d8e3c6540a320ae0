//! What printed text means: numbers, dates, labels and the signs of a country.
