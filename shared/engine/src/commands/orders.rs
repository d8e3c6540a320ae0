//! Merges imported rows into the stored orders.

use std::collections::BTreeMap;

use countersign_books::{Books, orders};
use countersign_rules::orders::{DeliveryRow, Order, OrderError, OrderRow, order_key};
use countersign_store::{Transaction, until_settled};

use crate::error::EngineError;

/// An order takes up to three of a transaction's hundred actions.
const ORDERS_PER_TRANSACTION: usize = 30;

/// Returns how many orders are new or have changed.
pub async fn import_orders(books: &Books, rows: &[OrderRow]) -> Result<usize, EngineError> {
    let changed = merge(books, rows, |row| &row.order, |order, rows| order.with_rows(rows.iter().copied())).await?;
    until_settled(|| async {
        let mut transaction = books.begin();
        orders::start_matching(&mut transaction).await?;
        transaction.commit().await
    })
    .await?;
    Ok(changed)
}

/// Returns how many orders have a delivery that is new or has changed.
pub async fn import_deliveries(books: &Books, rows: &[DeliveryRow]) -> Result<usize, EngineError> {
    merge(books, rows, |row| &row.order, |order, rows| order.with_deliveries(rows.iter().copied())).await
}

/// Tries every order before it writes any, so a file that is refused imports nothing.
async fn merge<Row>(
    books: &Books,
    rows: &[Row],
    order_of: fn(&Row) -> &String,
    merge: Merge<Row>,
) -> Result<usize, EngineError> {
    let mut orders: BTreeMap<String, (&String, Vec<&Row>)> = BTreeMap::new();
    for row in rows {
        orders.entry(order_key(order_of(row))).or_insert_with(|| (order_of(row), Vec::new())).1.push(row);
    }
    let orders: Vec<_> = orders.into_values().collect();
    for batch in orders.chunks(ORDERS_PER_TRANSACTION) {
        stage(&mut books.begin(), batch, merge).await?;
    }
    let mut changed = 0;
    for batch in orders.chunks(ORDERS_PER_TRANSACTION) {
        changed += until_settled(|| async {
            let mut transaction = books.begin();
            let changed = stage(&mut transaction, batch, merge).await?;
            transaction.commit().await?;
            Ok::<_, EngineError>(changed)
        })
        .await?;
    }
    Ok(changed)
}

type Merge<Row> = fn(Order, &[&Row]) -> Result<Order, OrderError>;

async fn stage<Row>(
    transaction: &mut Transaction,
    batch: &[(&String, Vec<&Row>)],
    merge: Merge<Row>,
) -> Result<usize, EngineError> {
    let mut changed = 0;
    for (number, rows) in batch {
        let before = orders::read(transaction, number).await?;
        let after = merge(before.clone().unwrap_or_else(|| Order::new(number)), rows).map_err(EngineError::refused)?;
        if before.as_ref() != Some(&after) {
            orders::write(transaction, after).await?;
            changed += 1;
        }
    }
    Ok(changed)
}
