//! The gate before every page, file and action: a session, and for a POST that session's form token.

use axum::extract::{Request, State};
use axum::http::header::COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use cookie::Cookie;
use countersign_engine::Books;
use countersign_engine::document::DocumentRecord;
use countersign_engine::reviewers::Session;
use countersign_engine::secret::Secret;
use countersign_store::FileHash;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use maud::{Markup, html};

use crate::App;
use crate::failure::Failure;
use crate::params::Params;

/// One request of a reviewer who is signed in.
#[derive(Clone)]
pub struct Visit {
    pub session: Session,
    pub params: Params,
}

impl Visit {
    pub fn books(&self) -> &Books {
        &self.session.books
    }

    pub fn today(&self) -> Date {
        self.books().now().to_zoned_datetime(TimeZone::system()).date()
    }

    /// Another tenant's id is not in these books, so it is not found.
    pub async fn document(&self, id: &str) -> Result<DocumentRecord, Failure> {
        Ok(self.books().document(&id.parse().map_err(|_| Failure::not_found())?).await?)
    }

    /// Goes into every form that posts.
    pub fn form_token(&self) -> Markup {
        html! { input type="hidden" name="csrf" value=(self.session.secret.form_token()); }
    }
}

pub async fn admit(State(app): State<App>, mut request: Request, next: Next) -> Result<Response, Failure> {
    let session = session(&app, request.headers()).await?;
    let params = Params::take(&mut request).await?;
    if !request.method().is_safe() {
        check_form_token(&session, params.text("csrf"))?;
    }
    let visit = Visit { session, params };
    request.extensions_mut().insert(visit.clone());
    let mut response = next.run(request).await;
    response.extensions_mut().insert(visit);
    Ok(response)
}

pub async fn session(app: &App, headers: &HeaderMap) -> Result<Session, Failure> {
    let name = app.host.cookie_name();
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name);
    let session = match cookie.and_then(|cookie| Secret::parse(cookie.value())) {
        Some(secret) => app.engine.session(secret).await?,
        None => None,
    };
    let message = "you are not signed in. Ask whoever runs Countersign for a new sign-in link";
    session.ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, message))
}

/// Hashes are compared, so the time that it takes says nothing about the token.
pub fn check_form_token(session: &Session, sent: Option<&str>) -> Result<(), Failure> {
    let hash = |token: &str| FileHash::of(token.as_bytes());
    if sent.map(hash) == Some(hash(&session.secret.form_token())) {
        return Ok(());
    }
    Err(Failure::new(StatusCode::FORBIDDEN, "this form is not from your session. Open the page again"))
}
