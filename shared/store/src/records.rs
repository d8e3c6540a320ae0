//! Reading one tenant's records. Every read is strongly consistent; the table has no index.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::types::KeysAndAttributes;
use countersign_core::ids::TenantId;
use futures::FutureExt;
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::StoreError;
use crate::files::FileHash;
use crate::item::{self, Item, Key, WRITTEN, text};
use crate::table::Store;

/// No tenant can have this name.
pub(crate) const SHARED_SCOPE: &str = "@shared";
const ITEMS_PER_PAGE: i32 = 200;
/// Sorts before and after every key that we write.
const LOWEST: char = ' ';
const HIGHEST: char = char::MAX;

/// Something that the table holds. Each kind has a partition of its own in each tenant.
pub trait Record: Serialize + DeserializeOwned + Send + 'static {
    const KIND: &'static str;
    const CHANGES: Changes = Changes::Often;
    /// Gives JSON of format 1 today's form. That happens on each read, so nothing stored is rewritten.
    const FROM_FORMAT_1: Option<fn(&mut serde_json::Value)> = None;
}

/// How a commit learns that a record which it read has changed. Two commits conflict on any item that both have a
/// condition on, so what all workers read is guarded by each one's seat instead, and a change to it clears the seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Changes {
    /// By a condition on its item.
    #[default]
    Often,
    /// By the seat.
    Seldom,
    /// By the seat where it exists, so making one clears no seats.
    SeldomOnceMade,
}

impl Changes {
    pub(crate) fn is_left_to_seat(self, exists: bool) -> bool {
        self == Self::Seldom || (self == Self::SeldomOnceMade && exists)
    }
}

/// A range of keys, in ascending order unless it is turned [`Keys::backwards`].
#[derive(Clone, Debug)]
pub struct Keys {
    first: String,
    last: String,
    after: Option<String>,
    is_backwards: bool,
    per_page: i32,
}

impl Keys {
    pub fn all() -> Self {
        Self::between("", "")
    }

    pub fn starting_with(prefix: &str) -> Self {
        Self::between(prefix, prefix)
    }

    /// From `first` through every key that starts with `last`.
    pub fn between(first: &str, last: &str) -> Self {
        let first = if first.is_empty() { LOWEST.to_string() } else { first.to_owned() };
        Self { first, last: format!("{last}{HIGHEST}"), after: None, is_backwards: false, per_page: ITEMS_PER_PAGE }
    }

    /// Goes on behind a key that an earlier listing gave.
    pub fn after(self, key: Option<&str>) -> Self {
        Self { after: key.map(str::to_owned), ..self }
    }

    pub fn backwards(self) -> Self {
        Self { is_backwards: true, ..self }
    }

    /// For a caller that will take only so many: no request reads more.
    pub fn expecting(self, items: usize) -> Self {
        Self { per_page: i32::try_from(items).unwrap_or(i32::MAX).clamp(1, ITEMS_PER_PAGE), ..self }
    }

    /// What a listing would give, if these were all the records.
    pub fn pick<T>(&self, records: BTreeMap<String, T>) -> Vec<T> {
        let is_listed = |key: &String| self.holds(key) && self.after.as_ref().is_none_or(|at| self.precedes(at, key));
        let listed = records.into_iter().filter(|(key, _)| is_listed(key)).map(|(_, record)| record);
        if self.is_backwards { listed.rev().collect() } else { listed.collect() }
    }

    /// The range cut down to what is left, or a folder's engine would walk it from its start for every page.
    /// DynamoDB refuses a range that runs backwards, and a start outside the range.
    fn rest(mut self) -> Option<Self> {
        let end = if self.is_backwards { &self.first } else { &self.last };
        if self.first > self.last || self.after.as_ref().is_some_and(|after| !self.precedes(after, end)) {
            return None;
        }
        self.after = self.after.take().filter(|after| self.holds(after));
        if let Some(after) = &self.after {
            after.clone_into(if self.is_backwards { &mut self.last } else { &mut self.first });
        }
        Some(self)
    }

    fn holds(&self, key: &String) -> bool {
        (&self.first..=&self.last).contains(&key)
    }

    fn precedes(&self, one: &str, other: &str) -> bool {
        if self.is_backwards { one > other } else { one < other }
    }
}

/// A record as a listing gave it, which a transaction can delete without reading it again.
pub struct Seen<T> {
    pub record: T,
    pub(crate) item: Item,
}

impl<T> Seen<T> {
    /// Of its body as it is stored, which was checked against it.
    pub fn hash(&self) -> FileHash {
        FileHash(item::text_in(&self.item, "hash").unwrap_or_default().to_owned())
    }
}

/// A record's JSON as it was read, and the hash that a transaction checks.
pub(crate) struct Stored {
    pub hash: FileHash,
    pub json: Vec<u8>,
    pub format: u32,
}

impl Stored {
    pub fn of<T: Record>(record: &T) -> Result<Self, StoreError> {
        let json = serde_json::to_vec(record).map_err(|error| StoreError::damaged(T::KIND, error))?;
        Ok(Self { hash: FileHash::of(&json), json, format: item::FORMAT })
    }

    pub fn decode<T: Record>(&self, key: &str) -> Result<T, StoreError> {
        let decoded = match T::FROM_FORMAT_1.filter(|_| self.format == 1) {
            Some(upgrade) => serde_json::from_slice(&self.json).and_then(|mut json| {
                upgrade(&mut json);
                serde_json::from_value(json)
            }),
            None => serde_json::from_slice(&self.json),
        };
        decoded.map_err(|error| StoreError::damaged(format!("{} {key}", T::KIND), error))
    }
}

#[derive(Clone)]
pub struct Records {
    pub(crate) store: Store,
    pub(crate) scope: String,
}

impl Store {
    pub fn of(&self, tenant: &TenantId) -> Records {
        Records { store: self.clone(), scope: tenant.to_string() }
    }

    /// The few records that belong to no tenant, such as the list of tenants.
    pub fn shared(&self) -> Records {
        Records { store: self.clone(), scope: SHARED_SCOPE.to_owned() }
    }
}

impl Records {
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// A read that guards nothing. What a write depends on is read through a transaction.
    pub async fn get<T: Record>(&self, key: &str) -> Result<Option<T>, StoreError> {
        let Some(item) = self.fetch_item(&self.key(T::KIND, key)).await? else { return Ok(None) };
        self.body_of(&item).await?.decode(key).map(Some)
    }

    /// Keys and records, fetched a page at a time. A damaged record is an error in its place, and
    /// the listing goes on behind it.
    pub fn list<T: Record>(&self, keys: Keys) -> BoxStream<'static, Result<(String, T), StoreError>> {
        self.list_seen(keys).map_ok(|Seen { record, item }| (Key::of(&item).sort, record)).boxed()
    }

    pub fn list_seen<T: Record>(&self, keys: Keys) -> BoxStream<'static, Result<Seen<T>, StoreError>> {
        let records = self.clone();
        let decoded = self.items(T::KIND, keys).and_then(move |item| {
            let records = records.clone();
            async move {
                let key = item::text_in(&item, "sk").unwrap_or_default();
                Ok(Seen { record: records.body_of(&item).await?.decode(key)?, item })
            }
        });
        decoded.boxed()
    }

    /// The keys alone, also of records that are damaged.
    pub fn list_keys<T: Record>(&self, keys: Keys) -> BoxStream<'static, Result<String, StoreError>> {
        self.items(T::KIND, keys).map_ok(|item| item::text_in(&item, "sk").unwrap_or_default().to_owned()).boxed()
    }

    /// Each key, and the second in which its record was last written. One of format 1 has no such time.
    pub fn list_writes<T: Record>(
        &self,
        keys: Keys,
    ) -> BoxStream<'static, Result<(String, Option<Timestamp>), StoreError>> {
        let written = |item: &Item| Timestamp::from_second(item::number_in(item, WRITTEN)?).ok();
        let items = self.query(T::KIND, keys, Some(format!("sk, {WRITTEN}")));
        items.map_ok(move |item| (Key::of(&item).sort, written(&item))).boxed()
    }

    pub async fn first<T: Record>(&self, keys: Keys) -> Result<Option<(String, T)>, StoreError> {
        self.list(keys.expecting(1)).try_next().await
    }

    pub async fn all<T: Record>(&self, keys: Keys) -> Result<Vec<T>, StoreError> {
        self.list(keys).map_ok(|(_, record)| record).try_collect().await
    }

    /// Keeps a large value as a file, under its hash.
    pub async fn attach<T: Serialize>(&self, value: &T) -> Result<FileHash, StoreError> {
        let json = serde_json::to_vec(value).map_err(|error| StoreError::damaged("attachment", error))?;
        self.write_file(json).await
    }

    /// Also gives a reading that a lease has kept.
    pub async fn attachment<T: DeserializeOwned>(&self, hash: &FileHash) -> Result<T, StoreError> {
        let json = self.attached_json(hash).await?;
        serde_json::from_slice(&json).map_err(|error| StoreError::damaged(self.file_name(hash), error))
    }

    pub(crate) fn key(&self, kind: &str, sort: &str) -> Key {
        Key { partition: format!("{}#{kind}", self.scope), sort: sort.to_owned() }
    }

    pub(crate) async fn fetch_item(&self, key: &Key) -> Result<Option<Item>, StoreError> {
        let get = self.store.client.get_item().table_name(&self.store.table).set_key(Some(key.item()));
        let found = get.consistent_read(true).send().boxed().await;
        Ok(found.map_err(|error| StoreError::unavailable("read the table", error))?.item)
    }

    /// In one request. A key that the table has put off is left out.
    pub(crate) async fn fetch_items(&self, keys: Vec<Key>) -> Result<BTreeMap<Key, Option<Item>>, StoreError> {
        const ACTION: &str = "read the table";
        let wanted = KeysAndAttributes::builder().set_keys(Some(keys.iter().map(Key::item).collect()));
        let wanted = wanted.consistent_read(true).build().map_err(|error| StoreError::unavailable(ACTION, error))?;
        let get = self.store.client.batch_get_item().request_items(&self.store.table, wanted);
        let answer = get.send().boxed().await.map_err(|error| StoreError::unavailable(ACTION, error))?;
        let mut items: BTreeMap<_, _> = keys.into_iter().map(|key| (key, None)).collect();
        let found = answer.responses.into_iter().flatten().flat_map(|(_, items)| items);
        items.extend(found.map(|item| (Key::of(&item), Some(item))));
        for put_off in answer.unprocessed_keys.into_iter().flatten().flat_map(|(_, wanted)| wanted.keys) {
            items.remove(&Key::of(&put_off));
        }
        Ok(items)
    }

    pub(crate) async fn write_file(&self, json: Vec<u8>) -> Result<FileHash, StoreError> {
        let hash = FileHash::of(&json);
        self.store.files().put(&self.file_name(&hash), json).await?;
        Ok(hash)
    }

    pub(crate) fn items(&self, kind: &str, keys: Keys) -> BoxStream<'static, Result<Item, StoreError>> {
        self.query(kind, keys, None)
    }

    fn query(
        &self,
        kind: &str,
        keys: Keys,
        attributes: Option<String>,
    ) -> BoxStream<'static, Result<Item, StoreError>> {
        let partition = self.key(kind, "").partition;
        let query = (self.store.client.query().table_name(&self.store.table))
            .key_condition_expression("pk = :pk AND sk BETWEEN :first AND :last")
            .expression_attribute_values(":pk", text(&partition))
            .set_projection_expression(attributes)
            .consistent_read(true)
            .scan_index_forward(!keys.is_backwards)
            .limit(keys.per_page);
        let pages = stream::try_unfold(keys.rest(), move |keys| {
            let (query, partition) = (query.clone(), partition.clone());
            async move {
                let Some(keys) = keys else { return Ok(None) };
                let query = query
                    .expression_attribute_values(":first", text(&keys.first))
                    .expression_attribute_values(":last", text(&keys.last))
                    .set_exclusive_start_key(keys.after.clone().map(|sort| Key { partition, sort }.item()));
                let page =
                    query.send().boxed().await.map_err(|error| StoreError::unavailable("list the table", error))?;
                let rest = page.last_evaluated_key.and_then(|last| keys.after(Some(&Key::of(&last).sort)).rest());
                Ok::<_, StoreError>(Some((stream::iter(page.items.unwrap_or_default()).map(Ok), rest)))
            }
        });
        pages.try_flatten().boxed()
    }

    pub(crate) async fn body_of(&self, item: &Item) -> Result<Stored, StoreError> {
        let format = item::check_format(item)?;
        let hash = item::text_in(item, "hash").ok_or_else(|| StoreError::damaged("item", "it has no hash"))?;
        let hash = FileHash(hash.to_owned());
        let json = match item::body_in(item) {
            Some(body) if FileHash::of(&body) == hash => body,
            Some(_) => return Err(StoreError::damaged(item::name_of(item), "it does not match its hash")),
            None => self.read_file(&hash).await?,
        };
        Ok(Stored { hash, json, format })
    }

    pub(crate) async fn read_file(&self, hash: &FileHash) -> Result<Vec<u8>, StoreError> {
        let name = self.file_name(hash);
        match self.store.files().get(&name).await? {
            Some(json) if FileHash::of(&json) == *hash => Ok(json),
            Some(_) => Err(StoreError::damaged(name, "it does not match its hash")),
            None => Err(StoreError::damaged(name, "it is missing")),
        }
    }

    fn file_name(&self, hash: &FileHash) -> String {
        format!("records/{}/{hash}.json", self.scope)
    }
}
