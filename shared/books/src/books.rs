use countersign_core::ids::TenantId;
use countersign_store::{Files, Records, Store, Transaction};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// The key of a record that there is only one of.
pub const ONLY: &str = "current";

/// One tenant's part of the store.
#[derive(Clone)]
pub struct Books {
    tenant: TenantId,
    records: Records,
}

impl Books {
    pub fn of(store: &Store, tenant: &TenantId) -> Self {
        Self { tenant: tenant.clone(), records: store.of(tenant) }
    }

    pub fn tenant(&self) -> &TenantId {
        &self.tenant
    }

    pub fn records(&self) -> &Records {
        &self.records
    }

    pub fn begin(&self) -> Transaction {
        self.records.begin()
    }

    pub fn store(&self) -> &Store {
        self.records.store()
    }

    pub fn files(&self) -> &Files {
        self.store().files()
    }

    pub fn now(&self) -> Timestamp {
        self.store().now()
    }

    pub fn today(&self) -> Date {
        day_of(self.now())
    }
}

pub(crate) fn day_of(moment: Timestamp) -> Date {
    moment.to_zoned_datetime(TimeZone::system()).date()
}
