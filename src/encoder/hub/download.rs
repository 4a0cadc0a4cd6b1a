//! One file from the endpoint that `HF_ENDPOINT` names: resumed if it is cut, and checked by its hash.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{LOCATION, RANGE};
use reqwest::redirect::Policy;
use reqwest::{StatusCode, Url};
use sha2::Digest;

use super::{Repository, has_its_format, home, variable};
use crate::archive::write_atomically;
use crate::progress;

/// Attempts in a row that may bring no new byte.
const ATTEMPTS: usize = 3;
const MOST_REDIRECTS: usize = 5;
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

struct Hub {
    client: Client,
    url: Url,
    token: Option<String>,
}

/// What the endpoint says of a file. The storage that it redirects to has no say in this.
#[derive(Default)]
struct Listing {
    commit: Option<String>,
    /// The file's SHA-256, or Git's SHA-1 of it.
    hash: Option<String>,
}

impl Hub {
    fn request(&self, url: &Url, start: u64) -> RequestBuilder {
        let mut request = self.client.get(url.clone());
        if let Some(token) = self.token.as_ref().filter(|_| url.origin() == self.url.origin()) {
            request = request.bearer_auth(token);
        }
        if start > 0 { request.header(RANGE, format!("bytes={start}-")) } else { request }
    }

    /// The file from byte `start` on. The hub redirects large files to its storage.
    fn get(&self, start: u64) -> Outcome<(Listing, Response)> {
        let (mut url, mut listing) = (self.url.clone(), Listing::default());
        for _ in 0..=MOST_REDIRECTS {
            let response = self.request(&url, start).send().map_err(reqwest::Error::without_url)?;
            let header = |name: &str| response.headers().get(name)?.to_str().ok();
            let hexadecimal = |name| {
                let digits = header(name)?.trim_prefix("W/").trim_matches('"');
                (matches!(digits.len(), 40 | 64) && hex::decode(digits).is_ok())
                    .then(|| digits.to_lowercase())
            };
            if url.origin() == self.url.origin() {
                listing.commit = listing.commit.or_else(|| hexadecimal("x-repo-commit"));
                let own_tag = || hexadecimal("etag").filter(|_| response.status().is_success());
                listing.hash = listing.hash.or_else(|| hexadecimal("x-linked-etag")).or_else(own_tag);
            }
            match header(LOCATION.as_str()).filter(|_| response.status().is_redirection()) {
                Some(location) => url = url.join(location)?,
                None => return Ok((listing, response)),
            }
        }
        Err("the endpoint redirects in a circle".into())
    }

    /// Adds the rest of the file to `partial`. None if there is no such file.
    fn resume(&self, name: &str, mut partial: &File) -> Outcome<Option<Listing>> {
        let (listing, response) = self.get(partial.metadata()?.len())?;
        match response.status() {
            StatusCode::NOT_FOUND => return Ok(None),
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::OK => partial.set_len(0)?,
            // All of it is here already, or else the check will tell.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(Some(listing)),
            status => return Err(format!("the endpoint answered {status}").into()),
        }
        let bar = progress::download(name, response.content_length().unwrap_or(0));
        io::copy(&mut bar.wrap_read(response), &mut partial)?;
        Ok(Some(listing))
    }
}

pub fn fetch(model: &str, file: &str, repository: &Repository) -> Outcome<Option<PathBuf>> {
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT")
        .and_then(|seconds| Duration::try_from_secs_f64(seconds.parse().ok()?).ok());
    let hub = Hub {
        client: Client::builder()
            .timeout(seconds.unwrap_or(USUAL_TIMEOUT))
            .redirect(Policy::none())
            .build()?,
        url: Url::parse(&format!("{}/{model}/resolve/main/{file}", endpoint.trim_end_matches('/')))?,
        token: variable("HF_TOKEN")
            .or_else(|| Some(fs::read_to_string(home().join("token")).ok()?.trim().to_owned())),
    };
    tracing::info!("downloading {file} of {model}");
    fs::create_dir_all(&repository.0)?;
    let flat_name = file.replace('/', "--");
    // Of two processes that want one file, the second waits and then finds it.
    let lock = File::create(repository.0.join(format!("{flat_name}.lock")))?;
    lock.lock()?;
    let known = repository.commit();
    if let Some(path) =
        known.iter().map(|commit| repository.path(commit, file)).find(|path| has_its_format(path, file))
    {
        return Ok(Some(path));
    }

    let partial_path = repository.0.join(format!("{flat_name}.incomplete"));
    let partial = File::options().create(true).read(true).append(true).open(&partial_path)?;
    let (mut failures, mut furthest) = (0, 0);
    loop {
        let problem = match hub.resume(file, &partial) {
            Ok(None) => return Ok(fs::remove_file(partial_path).map(|()| None)?),
            Ok(Some(Listing { commit, hash })) => {
                if has_hash(&partial, hash.as_deref())? && has_its_format(&partial_path, file) {
                    let commit = known.or(commit).unwrap_or_else(|| "main".to_owned());
                    let path = repository.path(&commit, file);
                    fs::create_dir_all(path.with_file_name(""))?;
                    fs::rename(partial_path, &path)?;
                    write_atomically(&repository.0.join("refs/main"), |out| {
                        out.write_all(commit.as_bytes())
                    })?;
                    return Ok(Some(path));
                }
                partial.set_len(0)?;
                "what came is not that file: its checksum or its format is wrong".into()
            }
            Err(problem) => problem,
        };
        let length = partial.metadata()?.len();
        failures += usize::from(length <= furthest);
        furthest = furthest.max(length);
        if failures == ATTEMPTS {
            return Err(problem);
        }
    }
}

/// A plain web server gives no hash, and then only the format can be checked.
fn has_hash(file: &File, expected: Option<&str>) -> io::Result<bool> {
    fn digest(mut hasher: impl Digest, mut file: &File) -> io::Result<String> {
        file.rewind()?;
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
        }
        Ok(hex::encode(hasher.finalize()))
    }
    Ok(match expected {
        None => true,
        Some(sha256) if sha256.len() == 64 => digest(sha2::Sha256::new(), file)? == sha256,
        Some(git) => {
            digest(sha1::Sha1::new_with_prefix(format!("blob {}\0", file.metadata()?.len())), file)? == git
        }
    })
}
