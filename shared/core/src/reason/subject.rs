//! What a reader says that a string is.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Vendor,
    VendorTaxNumber,
    Buyer,
    BuyerTaxNumber,
    Number,
    Order,
    Account,
    Date,
    DueDate,
    Time,
    Total,
    Subtotal,
    Net,
    Adjustment,
    Tax,
    TaxSum,
    TaxRate,
    TaxBase,
    Tip,
    Rounding,
    Unrounded,
    Deposit,
    Due,
    Payment,
    Change,
    Item,
    ItemAmount,
    ItemQuantity,
    ItemPrice,
    ItemPriceQuantity,
    ItemAdjustment,
    ItemTaxRate,
}

impl Subject {
    /// After "does not show it as".
    pub(super) fn claimed(self) -> &'static str {
        match self {
            Self::Vendor => "the vendor",
            Self::VendorTaxNumber => "the vendor's tax number",
            Self::Buyer => "the buyer",
            Self::BuyerTaxNumber => "the buyer's tax number",
            Self::Number => "the document's number",
            Self::Order => "the order number",
            Self::Account => "the account to pay into",
            Self::Date => "its date",
            Self::DueDate => "the due date",
            Self::Time => "its time",
            Self::Total => "the total",
            Self::Subtotal => "the subtotal",
            Self::Net => "the net amount",
            Self::Adjustment => "a discount or a charge",
            Self::Tax => "a tax",
            Self::TaxSum => "the tax",
            Self::TaxRate => "a tax rate",
            Self::TaxBase => "a tax base",
            Self::Tip => "the tip",
            Self::Rounding => "the rounding",
            Self::Unrounded => "the total before rounding",
            Self::Deposit => "a deposit",
            Self::Due => "the amount due",
            Self::Payment => "a payment",
            Self::Change => "the change",
            Self::Item => "an item",
            Self::ItemAmount => "an item's amount",
            Self::ItemQuantity => "an item's quantity",
            Self::ItemPrice => "an item's price",
            Self::ItemPriceQuantity => "the quantity of a price",
            Self::ItemAdjustment => "an item's discount or charge",
            Self::ItemTaxRate => "an item's tax rate",
        }
    }

    /// Before the print itself.
    pub(super) fn shown(self) -> &'static str {
        match self {
            Self::Account => "the account",
            Self::Time => "the time",
            Self::Tax => "the tax",
            Self::TaxRate => "the tax rate",
            Self::Deposit => "the deposit",
            Self::Payment => "the payment",
            other => other.claimed(),
        }
    }
}
