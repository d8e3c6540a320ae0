//! Merges imported rows into the stored orders.

use std::collections::BTreeMap;

use countersign_rules::orders::{DeliveryRow, Order, OrderError, OrderRow, order_key};
use countersign_store::Transaction;

use super::balances::{self, Matching};
use crate::policy::ONLY;
use crate::{Books, EngineError, until_settled};

/// An order takes up to three of a transaction's hundred actions.
const ORDERS_PER_TRANSACTION: usize = 30;

impl Books {
    /// Returns how many orders are new or have changed.
    pub async fn import_orders(&self, rows: &[OrderRow]) -> Result<usize, EngineError> {
        let changed = self.merge(rows, |row| &row.order, |order, rows| order.with_rows(rows.iter().copied())).await?;
        until_settled(|| async {
            let mut transaction = self.records.begin();
            transaction.update(ONLY, |_: &mut Matching| {}).await?;
            Ok(transaction.commit().await?)
        })
        .await?;
        Ok(changed)
    }

    /// Returns how many orders have a delivery that is new or has changed.
    pub async fn import_deliveries(&self, rows: &[DeliveryRow]) -> Result<usize, EngineError> {
        self.merge(rows, |row| &row.order, |order, rows| order.with_deliveries(rows.iter().copied())).await
    }

    /// Tries every order before it writes any, so a file that is refused imports nothing.
    async fn merge<Row>(
        &self,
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
            stage(&mut self.records.begin(), batch, merge).await?;
        }
        let mut changed = 0;
        for batch in orders.chunks(ORDERS_PER_TRANSACTION) {
            changed += until_settled(|| async {
                let mut transaction = self.records.begin();
                let changed = stage(&mut transaction, batch, merge).await?;
                transaction.commit().await?;
                Ok(changed)
            })
            .await?;
        }
        Ok(changed)
    }
}

type Merge<Row> = fn(Order, &[&Row]) -> Result<Order, OrderError>;

async fn stage<Row>(
    transaction: &mut Transaction,
    batch: &[(&String, Vec<&Row>)],
    merge: Merge<Row>,
) -> Result<usize, EngineError> {
    let mut changed = 0;
    for (number, rows) in batch {
        let before = balances::read(transaction, number).await?;
        let after = merge(before.clone().unwrap_or_else(|| Order::new(number)), rows).map_err(EngineError::refused)?;
        if before.as_ref() != Some(&after) {
            balances::write(transaction, after).await?;
            changed += 1;
        }
    }
    Ok(changed)
}
