//! Who may parse, and who may change models.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use jsonwebtoken::{DecodingKey, Validation};
use serde_json::Value;
use subtle::ConstantTimeEq;

use super::Settings;
use super::error::{ApiError, ApiResult};
use crate::archive::Digest;
use crate::error::{Origin, Result};

pub struct Gate {
    /// Comparing digests hides even the token's length.
    token: Option<Digest>,
    jwt: Option<(DecodingKey, Validation)>,
    api_is_enabled: bool,
    is_on_loopback: bool,
}

impl Gate {
    pub fn new(settings: &Settings, address: IpAddr) -> Result<Self> {
        let jwt = |secret: &String| {
            let mut validation = Validation::new(settings.jwt_method.parse()?);
            // As in Rasa, a token need not expire.
            validation.required_spec_claims.clear();
            (validation.leeway, validation.validate_nbf, validation.validate_aud) = (0, true, false);
            let key = match &settings.jwt_method[..2] {
                "HS" => DecodingKey::from_secret,
                "ES" => DecodingKey::from_ec_pem,
                "Ed" => DecodingKey::from_ed_pem,
                _ => DecodingKey::from_rsa_pem,
            };
            Ok::<_, jsonwebtoken::errors::Error>((key(secret.as_bytes())?, validation))
        };
        Ok(Self {
            token: settings.auth_token.as_ref().map(|token| Digest::of(token.as_bytes())),
            jwt: settings.jwt_secret.as_ref().map(jwt).transpose().map_err(|error| {
                Origin::new("--jwt-secret").error(format!(
                    "this is no key for {}, which takes a public one as PEM: {error}",
                    settings.jwt_method
                ))
            })?,
            api_is_enabled: settings.enable_api,
            is_on_loopback: address.is_loopback(),
        })
    }

    fn has_secret(&self) -> bool {
        self.token.is_some() || self.jwt.is_some()
    }

    pub fn is_token(&self, offered: &str) -> bool {
        self.token.is_some_and(|token| token.0.ct_eq(&Digest::of(offered.as_bytes()).0).into())
    }

    /// Checks what a request's head offers.
    pub fn admit(&self, headers: &HeaderMap, query_token: Option<&str>) -> ApiResult<()> {
        let authorization =
            headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = authorization
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim());
        if !self.has_secret()
            || [query_token, bearer].into_iter().flatten().any(|offered| self.is_token(offered))
        {
            return Ok(());
        }
        match self
            .jwt
            .as_ref()
            .zip(bearer)
            .and_then(|((key, validation), token)| jsonwebtoken::decode::<Value>(token, key, validation).ok())
        {
            Some(token) if token.claims["user"]["role"] == "admin" => Ok(()),
            Some(_) => Err(ApiError::forbidden("User has insufficient permissions.")),
            None => {
                Err(ApiError::new(StatusCode::UNAUTHORIZED, "NotAuthenticated", "User is not authenticated."))
            }
        }
    }

    /// The further checks for a route that changes or trains models.
    pub fn admit_admin(&self, headers: &HeaderMap) -> ApiResult<()> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let origin = headers
            .get(header::ORIGIN)
            .map(|origin| origin.to_str().ok().and_then(|origin| Some(origin.split_once("://")?.1)));
        let refusal = if !self.api_is_enabled {
            "This route needs the server to be started with --enable-api."
        } else if !self.is_on_loopback && !self.has_secret() {
            "Off loopback, this route needs the server to be started with --auth-token or --jwt-secret."
        } else if origin.is_some_and(|origin| origin.is_none() || origin != host) {
            "A web page of another origin cannot call this route."
        } else if !self.has_secret() && !host.is_none_or(names_loopback) {
            // DNS rebinding: a page can point its own name at 127.0.0.1, and is then of the same origin.
            "Under a name other than localhost, this route needs the server to be started with --auth-token."
        } else {
            return Ok(());
        };
        Err(ApiError::forbidden(refusal))
    }
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn off_loopback_changing_models_needs_a_secret_and_parsing_does_not() {
        let gate = |flags: &[&str]| {
            let matches =
                Settings::augment_args(Command::new("run")).no_binary_name(true).get_matches_from(flags);
            Gate::new(&Settings::from_arg_matches(&matches).unwrap(), [0, 0, 0, 0].into()).unwrap()
        };
        let (open, headers) = (gate(&["--enable-api"]), HeaderMap::new());
        assert!(open.admit(&headers, None).is_ok());
        assert!(
            open.admit_admin(&headers)
                .is_err_and(|refusal| refusal.body().to_string().contains("--auth-token"))
        );
        assert!(gate(&["--enable-api", "--auth-token", "t"]).admit_admin(&headers).is_ok());
    }
}
