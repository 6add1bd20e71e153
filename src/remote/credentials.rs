//! Where the server is and how to log in. No message ever holds more than its host and port.

use std::path::PathBuf;

use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn file(name: &str) -> Result<Option<PathBuf>, String> {
    let readable = |path: String| match std::fs::File::open(&path) {
        Ok(_) => Ok(PathBuf::from(path)),
        Err(error) => Err(format!("can't read the file that {name} names: {error}")),
    };
    variable(name).map(readable).transpose()
}

/// `url` may hold `user:password@` or `token@`. The variables are those of NATS's own tools.
pub fn read(url: &str) -> Result<(ServerAddr, ConnectOptions), String> {
    let unfit = "--nats takes a URL such as nats://host:4222 or tls://host:4222; put a password \
                 with special characters in NATS_PASSWORD";
    let given: ServerAddr = url.parse().map_err(|_| unfit)?;
    let mut bare = given.clone().into_inner();
    // A `/`, `?` or `#` in a password would make part of it pass for the host or the port.
    let has_rest = bare.path().len() > 1 || bare.query().is_some() || bare.fragment().is_some();
    if has_rest
        || given.is_websocket()
        || bare.set_username("").and(bare.set_password(None)).is_err()
    {
        return Err(unfit.to_owned());
    }
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let user = given.username().map(decoded).or_else(|| variable("NATS_USER"));
    let password = given.password().map(decoded).or_else(|| variable("NATS_PASSWORD"));
    let mut options = ConnectOptions::new().name("judge").require_tls(given.tls_required());
    options = match (user.or_else(|| variable("NATS_TOKEN")), password) {
        (Some(user), Some(password)) => options.user_and_password(user, password),
        (Some(token), None) => options.token(token),
        (None, Some(_)) => return Err("there is a password and no user; set NATS_USER".to_owned()),
        (None, None) => options,
    };
    if let Some(path) = file("NATS_CREDS")? {
        let text = crate::text::read_text(&path, 1 << 20).unwrap_or_default();
        options =
            options.credentials(&text).map_err(|_| "NATS_CREDS names no NATS credentials file")?;
    }
    if let Some(path) = file("NATS_CA")? {
        options = options.add_root_certificates(path).require_tls(true);
    }
    options = match (file("NATS_CERT")?, file("NATS_KEY")?) {
        (Some(certificate), Some(key)) => {
            options.add_client_certificate(certificate, key).require_tls(true)
        }
        (None, None) => options,
        _ => return Err("set both NATS_CERT and NATS_KEY, or neither".to_owned()),
    };
    Ok((ServerAddr::from_url(bare).map_err(|_| unfit)?, options))
}
