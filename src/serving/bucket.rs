//! A model in S3, or in storage that speaks its protocol.

use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::path::Path;
use object_store::{ClientConfigKey, GetOptions, ObjectStore};
use url::Url;

use super::download::{Download, TIMEOUT, check_size, failure};
use crate::archive::EXTENSION;
use crate::error::Result;

/// Alibaba's OSS and Tencent's COS refuse a bucket's name in the path.
const VIRTUAL_HOSTED_ONLY: [&str; 2] = [".aliyuncs.com", ".myqcloud.com"];

pub struct Bucket {
    store: AmazonS3,
    key: Path,
}

impl Bucket {
    /// The object `key` in the bucket that Rasa's variables, `BUCKET_NAME` and `AWS_*`, describe.
    pub fn from_environment(key: &str) -> Result<Self> {
        let name = std::env::var("BUCKET_NAME")
            .map_err(|_| failure("set BUCKET_NAME to the bucket that holds it"))?;
        let store = addressed(AmazonS3Builder::from_env(), &name)?.build().map_err(failure)?;
        // `Path::from` would percent-encode the key, and the client does that again.
        let key = Path::parse(format!("{}{EXTENSION}", key.trim_suffix(EXTENSION))).map_err(failure)?;
        Ok(Self { store, key })
    }

    /// None if the model is still the one tagged `known`.
    pub async fn fetch(&self, known: Option<&str>, limit: u64) -> Result<Option<Download>> {
        let found = match self.store.get_opts(&self.key, GetOptions::new().with_if_none_match(known)).await {
            Err(object_store::Error::NotModified { .. }) => return Ok(None),
            found => found.map_err(failure)?,
        };
        check_size(found.meta.size, limit)?;
        let (file, tag) = (self.key.filename().unwrap_or_default().to_owned(), found.meta.e_tag.clone());
        Ok(Some(Download { file, tag, bytes: found.bytes().await.map_err(failure)?.into() }))
    }
}

fn addressed(builder: AmazonS3Builder, bucket: &str) -> Result<AmazonS3Builder> {
    let setting = |key| builder.get_config_value(&key);
    let region = setting(AmazonS3ConfigKey::Region).unwrap_or_default();
    let in_china = region.starts_with("cn-").then(|| format!("https://s3.{region}.amazonaws.com.cn"));
    let endpoint = setting(AmazonS3ConfigKey::Endpoint).or(in_china);
    let is_asked_for = setting(AmazonS3ConfigKey::VirtualHostedStyleRequest)
        .is_some_and(|value| matches!(&*value.to_lowercase(), "true" | "1" | "yes" | "on"));
    let timeout = AmazonS3ConfigKey::Client(ClientConfigKey::Timeout);
    let builder = builder.with_bucket_name(bucket).with_config(timeout, format!("{}s", TIMEOUT.as_secs()));
    let Some(endpoint) = endpoint else { return Ok(builder) };

    let invalid = |error| failure(format!("AWS_ENDPOINT_URL is no address, such as https://host: {error}"));
    let mut url = Url::parse(&endpoint).map_err(invalid)?;
    let host = url.domain().unwrap_or_default().to_owned();
    let is_virtual_hosted = is_asked_for || VIRTUAL_HOSTED_ONLY.iter().any(|ending| host.ends_with(ending));
    if is_virtual_hosted && !host.is_empty() && !host.starts_with(&format!("{bucket}.")) {
        url.set_host(Some(&format!("{bucket}.{host}"))).map_err(invalid)?;
    }
    Ok(builder
        .with_allow_http(url.scheme() == "http")
        .with_virtual_hosted_style_request(is_virtual_hosted)
        .with_endpoint(url.as_str().trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    use object_store::signer::Signer;

    use super::*;

    /// Signing an address sends nothing.
    #[tokio::test]
    async fn each_provider_gets_the_address_that_it_takes() {
        let cases = [
            ("us-east-1", None, "https://s3.us-east-1.amazonaws.com/bots/"),
            ("cn-north-1", None, "https://s3.cn-north-1.amazonaws.com.cn/bots/"),
            (
                "cn-hangzhou",
                Some("https://oss-cn-hangzhou.aliyuncs.com"),
                "https://bots.oss-cn-hangzhou.aliyuncs.com/",
            ),
            (
                "ap-beijing",
                Some("https://bots.cos.ap-beijing.myqcloud.com/"),
                "https://bots.cos.ap-beijing.myqcloud.com/",
            ),
            ("us-east-1", Some("http://storage:8333"), "http://storage:8333/bots/"),
        ];
        for (region, endpoint, expected) in cases {
            let builder = AmazonS3Builder::new()
                .with_region(region)
                .with_access_key_id("a")
                .with_secret_access_key("b");
            let store = addressed(endpoint.into_iter().fold(builder, AmazonS3Builder::with_endpoint), "bots")
                .unwrap()
                .build()
                .unwrap();
            let url =
                store.signed_url(reqwest::Method::GET, &Path::parse("模型").unwrap(), TIMEOUT).await.unwrap();
            assert_eq!(url[..url::Position::AfterPath], format!("{expected}%E6%A8%A1%E5%9E%8B"));
        }
    }
}
