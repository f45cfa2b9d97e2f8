//! The Hugging Face Hub, and the cache that its own clients keep.
//!
//! A model's files are in `models--OWNER--NAME/snapshots/COMMIT`, `refs/main` names the commit, and
//! `.no_exist/COMMIT` marks the files that it lacks. The `hf-hub` crate would bring an asynchronous
//! runtime and two hundred crates for these few requests.

use std::{
    env, fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use lexometry_base::{Monitor, replace_file};
use ureq::{
    Agent, Body,
    config::RedirectAuthHeaders,
    http::{Request, Response, StatusCode},
    tls::{RootCerts, TlsConfig},
};

use crate::{Bert, Error, ErrorKind, Result, source::Files};

const CONNECTING: Duration = Duration::from_secs(30);
/// A mirror may fetch a whole file before it answers.
const ANSWERING: Duration = Duration::from_secs(600);

/// Where models come from, and where they are kept.
///
/// [`new`](Self::new) follows `HF_HUB_CACHE`, `HF_HOME`, `HF_ENDPOINT`, `HF_TOKEN` and
/// `HF_HUB_OFFLINE`. A model that is in the cache is used as it is, with no request.
///
/// ```no_run
/// let hub = lexometry_encoder::Hub::new().cache("models").offline(true);
/// let labse = hub.open("sentence-transformers/LaBSE")?;
/// # Ok::<(), lexometry_encoder::Error>(())
/// ```
#[derive(Clone)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    token: Option<String>,
    is_offline: bool,
    monitor: Monitor,
}

impl Default for Hub {
    fn default() -> Self {
        let path = |name| {
            env::var_os(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let text = |name| env::var(name).ok().filter(|it| !it.is_empty());
        let caches =
            path("XDG_CACHE_HOME").unwrap_or(env::home_dir().unwrap_or_default().join(".cache"));
        let home = path("HF_HOME").unwrap_or(caches.join("huggingface"));
        let saved_token =
            || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or(home.join("token"))).ok();
        let is_on = |value: String| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase());
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()),
            cache: path("HF_HUB_CACHE").unwrap_or(home.join("hub")),
            token: text("HF_TOKEN").or_else(saved_token),
            is_offline: text("HF_HUB_OFFLINE").is_some_and(is_on),
            monitor: Monitor::default(),
        }
    }
}

impl Hub {
    /// The hub and the cache that the environment names.
    pub fn new() -> Self {
        Self::default()
    }

    /// The address of a mirror. The environment's token is not sent to it.
    pub fn endpoint(self, url: &str) -> Self {
        Self {
            endpoint: url.into(),
            token: None,
            ..self
        }
    }

    /// The folder in which models are kept.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            cache: folder.into(),
            ..self
        }
    }

    /// Whether to fail instead of downloading.
    pub fn offline(self, is_offline: bool) -> Self {
        Self { is_offline, ..self }
    }

    /// Where to report downloads, in bytes.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            monitor: progress.into(),
            ..self
        }
    }

    /// Opens the model in a folder, or else the hub's model of that name.
    ///
    /// # Errors
    /// If there is neither, a download fails, or the model is not a BERT in 32-bit safetensors.
    pub fn open(&self, name_or_folder: impl AsRef<Path>) -> Result<Bert> {
        let given = name_or_folder.as_ref();
        if given.is_dir() {
            return Bert::load(&Files::Folder(given));
        }
        let name = given.to_str().filter(|name| is_model_name(name));
        let problem =
            "this is neither a folder nor a model's name, such as sentence-transformers/LaBSE";
        let name = name.ok_or_else(|| Error::parameter(problem).in_file(given.display()))?;
        Bert::load(&Files::Hub(self.snapshot(name)?))
    }

    fn snapshot<'a>(&'a self, name: &'a str) -> Result<Snapshot<'a>> {
        let folder = self
            .cache
            .join(format!("models--{}", name.replace('/', "--")));
        let reference = folder.join("refs/main");
        let commit = match fs::read_to_string(&reference) {
            Ok(commit) if is_commit(commit.trim()) => commit.trim().into(),
            _ => {
                let commit = self.latest_commit(name)?;
                store(&reference, |out| Ok(out.write_all(commit.as_bytes())?))?;
                commit
            }
        };
        Ok(Snapshot {
            hub: self,
            name,
            folder,
            commit,
        })
    }

    fn latest_commit(&self, name: &str) -> Result<String> {
        let response = self.request("HEAD", name, "main", "config.json")?;
        let commit = response
            .headers()
            .get("x-repo-commit")
            .and_then(|it| it.to_str().ok());
        let commit = commit.filter(|it| is_commit(it) && response.status().is_success());
        commit
            .map(String::from)
            .ok_or_else(|| self.refusal(name, response.status()))
    }

    fn request(
        &self,
        method: &str,
        name: &str,
        revision: &str,
        file: &str,
    ) -> Result<Response<Body>> {
        if self.is_offline {
            let problem = format!(
                "its {file} is not in {}, and the hub is set to offline",
                self.cache.display()
            );
            return Err(Error::new(ErrorKind::Io, problem).in_file(name));
        }
        let url = format!(
            "{}/{name}/resolve/{revision}/{file}",
            self.endpoint.trim_end_matches('/')
        );
        let mut request = Request::builder().method(method).uri(&url);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {}", token.trim()));
        }
        let request = request.body(()).map_err(ureq::Error::from);
        request.and_then(|it| agent().run(it)).map_err(|cause| {
            let problem = format!("this is no folder, and {url} could not be fetched: {cause}");
            Error::new(ErrorKind::Io, problem)
                .in_file(name)
                .caused_by(cause)
        })
    }

    fn refusal(&self, name: &str, status: StatusCode) -> Error {
        let advice = match status.as_u16() {
            401 | 403 | 404 => "; check the name, and set HF_TOKEN if the model is private",
            _ => "",
        };
        let problem = format!(
            "this is no folder, and {} gives no such model ({status}){advice}",
            self.endpoint
        );
        Error::new(ErrorKind::Io, problem).in_file(name)
    }
}

impl std::fmt::Debug for Hub {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Hub");
        fields
            .field("endpoint", &self.endpoint)
            .field("cache", &self.cache)
            .finish_non_exhaustive()
    }
}

/// One commit of a model, whose files are downloaded as they are asked for.
pub(crate) struct Snapshot<'a> {
    hub: &'a Hub,
    pub(crate) name: &'a str,
    folder: PathBuf,
    commit: String,
}

impl Snapshot<'_> {
    /// Where a file is, unless the model has none of that name.
    pub(crate) fn file(&self, file: &str) -> Result<Option<PathBuf>> {
        let [path, marker] =
            ["snapshots", ".no_exist"].map(|it| self.folder.join(it).join(&self.commit).join(file));
        if path.is_file() || marker.is_file() {
            return Ok(path.is_file().then_some(path));
        }
        let response = self.hub.request("GET", self.name, &self.commit, file)?;
        match response.status() {
            StatusCode::OK => {
                store(&path, |out| self.copy(file, response.into_body(), out)).map(|()| Some(path))
            }
            StatusCode::NOT_FOUND => store(&marker, |_| Ok(())).map(|()| None),
            status => Err(self.hub.refusal(self.name, status)),
        }
    }

    fn copy(&self, file: &str, body: Body, out: &mut dyn Write) -> Result<()> {
        const BUFFER_BYTES: usize = 1 << 20;
        let stage = format!("downloading {file}");
        let total = body.content_length().unwrap_or(0) as usize;
        let (mut reader, mut buffer, mut done) = (body.into_reader(), vec![0; BUFFER_BYTES], 0);
        loop {
            self.hub.monitor.report(&stage, done, total.max(done))?;
            let len = reader.read(&mut buffer).map_err(|cause| {
                let problem =
                    format!("the download broke off after {done} bytes; try again ({cause})");
                Error::new(ErrorKind::Io, problem).caused_by(cause)
            })?;
            if len == 0 {
                return Ok(());
            }
            out.write_all(&buffer[..len])?;
            done += len;
        }
    }
}

/// Writes a file of the cache, whole or not at all.
fn store(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    replace_file(path, write).map_err(|error| error.in_file(path.display()))
}

/// It trusts the system's certificates, so that it works behind an institution's proxy.
#[allow(
    deprecated,
    reason = "`ring` lacks post-quantum ciphers, but builds in seconds"
)]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(Some(CONNECTING))
        .timeout_recv_response(Some(ANSWERING))
        .build()
        .into()
}

fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `NAME` or `OWNER/NAME`.
fn is_model_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(is_plain_name)
}

/// Whether a name stays one step of a path or an address.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(is_allowed)
}
