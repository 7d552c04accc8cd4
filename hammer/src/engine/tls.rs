//! TLS, and whom to trust.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::ring::{self, kx_group};
use rustls::crypto::{
    CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    AlertDescription, CertificateError, CipherSuite, ClientConfig, DigitallySignedStruct,
    PeerIncompatible, RootCertStore, SignatureScheme,
};
use tokio_rustls::TlsConnector;
use url::Url;

use super::address::literal;
use super::config::HttpConfig;
use super::transport::Stream;
use crate::error::Error;
use crate::failure::{Cause, RequestError};

const H2: &[u8] = b"h2";

pub(super) struct Tls {
    connector: TlsConnector,
}

/// ring's algorithms, in the order that browsers offer them. Its own begins with P-384, which
/// costs both ends several times as much as all the rest of a handshake.
fn provider() -> CryptoProvider {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum exchange, but builds quickly"
    )]
    let mut provider = ring::default_provider();
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    provider
        .cipher_suites
        .sort_by_key(|suite| suite.suite() != CipherSuite::TLS13_AES_128_GCM_SHA256);
    provider
}

impl Tls {
    pub fn new(config: &HttpConfig) -> Result<Self, Error> {
        let provider = provider();
        let mut verifier = Verifier {
            insecure: config.insecure,
            given: Vec::new(),
            given_roots: RootCertStore::empty(),
            system_roots: OnceLock::new(),
            algorithms: provider.signature_verification_algorithms,
        };
        if let Some(path) = &config.ca_file {
            verifier.trust(path)?;
        }
        let client = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        Ok(Self {
            connector: Arc::new(client).into(),
        })
    }

    /// Secures `stream` to the URL's host, and tells whether HTTP/2 was agreed.
    pub async fn handshake(
        &self,
        url: &Url,
        stream: Box<dyn Stream>,
        http2: bool,
    ) -> Result<(Box<dyn Stream>, bool), RequestError> {
        let name = match literal(url) {
            Some(address) => ServerName::from(address),
            None => ServerName::try_from(url.host_str().unwrap_or_default().to_owned())
                .map_err(|_| Cause::WRONG_NAME.because("no certificate can hold this host name"))?,
        };
        let protocols = http2.then_some(H2).into_iter().chain([&b"http/1.1"[..]]);
        let connector = self.connector.with_alpn(protocols.map(Vec::from).collect());
        let stream = connector.connect(name, stream).await;
        let stream = stream.map_err(|error| handshake_error(&error))?;
        let is_h2 = stream.get_ref().1.alpn_protocol() == Some(H2);
        Ok((Box::new(stream), is_h2))
    }
}

fn handshake_error(error: &io::Error) -> RequestError {
    use rustls::Error as Tls;

    let cause = match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(Tls::General(no_roots)) if no_roots == NO_ROOTS => {
            return Cause::NO_ROOTS.because(NO_ROOTS);
        }
        Some(Tls::InvalidCertificate(fault)) => return certificate_error(fault),
        // TLS has no alert of its own for this (RFC 5246, section 7.4.1.3).
        Some(Tls::AlertReceived(
            AlertDescription::HandshakeFailure | AlertDescription::InsufficientSecurity,
        )) => {
            return Cause::NO_COMMON_CIPHER.because(
                "no cipher in common with the server; CBC and RSA key exchange are not supported",
            );
        }
        Some(
            Tls::AlertReceived(AlertDescription::ProtocolVersion)
            | Tls::PeerIncompatible(PeerIncompatible::ServerDoesNotSupportTls12Or13),
        ) => Cause::NO_COMMON_VERSION,
        Some(Tls::InvalidMessage(_)) => Cause::NOT_TLS,
        Some(_) => Cause::TLS_ERROR,
        None => Cause::HANDSHAKE_CLOSED,
    };
    cause.io("the TLS handshake failed", error)
}

fn certificate_error(fault: &CertificateError) -> RequestError {
    use CertificateError as Fault;

    let (cause, option) = match fault {
        Fault::Expired | Fault::ExpiredContext { .. } => (Cause::EXPIRED, "--insecure"),
        Fault::NotValidForName | Fault::NotValidForNameContext { .. } => {
            (Cause::WRONG_NAME, "--insecure")
        }
        Fault::UnknownIssuer => (Cause::UNKNOWN_ISSUER, "--ca-file"),
        _ if is_marked_as_authority(fault) => (Cause::UNKNOWN_ISSUER, "--ca-file"),
        _ => (Cause::BAD_CERTIFICATE, "--ca-file and --insecure"),
    };
    cause.because(format!(
        "the certificate is not trusted ({fault}); see {option}"
    ))
}

const NO_ROOTS: &str = "found no root certificates on this machine; install them or give --ca-file";

/// The usual checks, with the system's roots read only once a certificate needs them.
#[derive(Debug)]
struct Verifier {
    insecure: bool,
    given: Vec<CertificateDer<'static>>,
    given_roots: RootCertStore,
    system_roots: OnceLock<RootCertStore>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn trust(&mut self, path: &Path) -> Result<(), Error> {
        let pem = std::fs::read(path).map_err(Error::io("read", path))?;
        self.given = CertificateDer::pem_slice_iter(&pem).flatten().collect();
        self.given_roots
            .add_parsable_certificates(self.given.iter().cloned());
        if self.given_roots.is_empty() {
            return Err(Error::Usage(format!(
                "{} holds no PEM certificate",
                path.display()
            )));
        }
        Ok(())
    }

    fn system_roots(&self) -> &RootCertStore {
        self.system_roots.get_or_init(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            roots
        })
    }
}

/// `openssl req -x509` marks a self-signed certificate as an authority's, which WebPKI refuses
/// from a server. It finds that after it has checked the dates.
fn is_marked_as_authority(fault: &CertificateError) -> bool {
    let CertificateError::Other(other) = fault else {
        return false;
    };
    matches!(
        other.0.downcast_ref(),
        Some(webpki::Error::CaUsedAsEndEntity)
    )
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.insecure {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(leaf)?;
        let chains_to = |roots| {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                self.algorithms.all,
            )
        };
        match chains_to(&self.given_roots) {
            Ok(()) => {}
            Err(rustls::Error::InvalidCertificate(fault))
                if is_marked_as_authority(&fault) && self.given.contains(leaf) => {}
            Err(_) if self.given.is_empty() && self.system_roots().is_empty() => {
                return Err(rustls::Error::General(NO_ROOTS.into()));
            }
            Err(_) => chains_to(self.system_roots())?,
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        if self.insecure {
            return Ok(HandshakeSignatureValid::assertion());
        }
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        if self.insecure {
            return Ok(HandshakeSignatureValid::assertion());
        }
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
