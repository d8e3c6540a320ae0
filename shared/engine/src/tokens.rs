//! Tokens, with which other programs upload documents and ask what became of them.

use countersign_store::{FileHash, Keys, Record};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::secret::{Secret, holder_key, holder_name};
use crate::{Books, Engine, EngineError, until_settled};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub name: String,
    pub added: Timestamp,
    hash: FileHash,
}

impl Record for Token {
    const KIND: &'static str = "token";
}

impl Books {
    /// A name that is taken is refused, since a new secret would lock out the program that has the old one.
    pub async fn add_token(&self, name: &str) -> Result<Secret, EngineError> {
        let (name, key) = (holder_name(name)?, holder_key(name));
        let secret = Secret::new(&self.tenant, &key)?;
        self.policy().await?;
        until_settled(|| async {
            let mut transaction = self.records.begin();
            if transaction.read::<Token>(&key).await?.is_some() {
                return Err(EngineError::refused(format!("there is a token {name:?}: revoke it, or use another name")));
            }
            transaction.put(&key, &Token { name: name.clone(), added: self.now(), hash: secret.hash() })?;
            transaction.commit().await?;
            Ok(secret.clone())
        })
        .await
    }

    /// Oldest first.
    pub async fn tokens(&self) -> Result<Vec<Token>, EngineError> {
        let mut tokens: Vec<Token> = self.records.all(Keys::all()).await?;
        tokens.sort_by_key(|token| token.added);
        Ok(tokens)
    }

    pub async fn revoke_token(&self, name: &str) -> Result<(), EngineError> {
        let key = holder_key(name);
        until_settled(|| async {
            let mut transaction = self.records.begin();
            if transaction.read::<Token>(&key).await?.is_none() {
                return Err(EngineError::refused(format!("there is no token {name:?}")));
            }
            transaction.delete::<Token>(&key).await?;
            Ok(transaction.commit().await?)
        })
        .await
    }
}

impl Engine {
    /// The books that a token uploads to.
    pub async fn books_of_token(&self, secret: &Secret) -> Result<Option<Books>, EngineError> {
        let books = self.books(&secret.tenant);
        let token = books.records.get::<Token>(&secret.holder).await?;
        Ok(token.is_some_and(|token| token.hash == secret.hash()).then_some(books))
    }
}
