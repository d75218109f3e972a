import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.*;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.gm.GMObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cms.*;
import org.bouncycastle.cms.jcajce.*;
import org.bouncycastle.jce.interfaces.ECPrivateKey;
import org.bouncycastle.util.BigIntegers;

/** BouncyCastle's operations on messages, keystores and CRLs. */
final class BouncyCastlePki {
  private static final String SIGNATURE = "SM3withSM2";

  static List<byte[]> run(String operation, String call, byte[][] a) throws Exception {
    return switch (operation) {
      case "cms-sign" -> sign(call, BouncyCastlePeer.secret(a[0]), a[1], a[2]);
      case "cms-verify" -> verify(certificate(a[0]), a[1], a[2]);
      case "cms-encrypt" -> encrypt(certificate(a[0]), a[1]);
      case "cms-decrypt" -> List.of(
          new CMSEnvelopedData(a[2])
              .getRecipientInfos()
              .get(new JceKeyTransRecipientId(certificate(a[1])))
              .getContent(new JceKeyTransEnvelopedRecipient(BouncyCastlePeer.secret(a[0]))));
      case "store" -> store(a[0], certificate(a[1]), BouncyCastlePeer.password(a[2]));
      case "load" -> load(a[0], BouncyCastlePeer.password(a[1]));
      case "revoke" -> revoke(a[0], certificate(a[1]), new BigInteger(1, a[2]));
      case "check-crl" -> checkCrl(a[0], certificate(a[1]));
      default -> throw new AssertionError(operation);
    };
  }

  private static List<byte[]> sign(String call, PrivateKey key, byte[] signer, byte[] content)
      throws Exception {
    var generator = new CMSSignedDataGenerator();
    generator.addSignerInfoGenerator(
        new JcaSimpleSignerInfoGeneratorBuilder()
            .setDirectSignature(call.equals("direct"))
            .build(SIGNATURE, key, certificate(signer)));
    generator.addCertificate(new X509CertificateHolder(signer));
    var data = new CMSProcessableByteArray(content);
    return List.of(
        generator.generate(data, true).getEncoded(), generator.generate(data, false).getEncoded());
  }

  private static List<byte[]> verify(X509Certificate root, byte[] file, byte[] detached)
      throws Exception {
    var message =
        detached.length == 0
            ? new CMSSignedData(file)
            : new CMSSignedData(new CMSProcessableByteArray(detached), file);
    var leaf =
        certificate(message.getCertificates().getMatches(null).iterator().next().getEncoded());
    var parameters = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
    parameters.setRevocationEnabled(false);
    CertPathValidator.getInstance("PKIX")
        .validate(factory().generateCertPath(List.of(leaf)), parameters);
    var signer = message.getSignerInfos().get(new JcaSignerId(leaf));
    BouncyCastlePeer.require(signer.verify(new JcaSimpleSignerInfoVerifierBuilder().build(leaf)));
    return List.of((byte[]) message.getSignedContent().getContent());
  }

  private static List<byte[]> encrypt(X509Certificate recipient, byte[] content) throws Exception {
    var generator = new CMSEnvelopedDataGenerator();
    var transport = new AlgorithmIdentifier(GMObjectIdentifiers.sm2encrypt_with_sm3);
    generator.addRecipientInfoGenerator(
        new JceKeyTransRecipientInfoGenerator(recipient, transport));
    var cipher = new JceCMSContentEncryptorBuilder(GMObjectIdentifiers.sms4_cbc).build();
    return List.of(generator.generate(new CMSProcessableByteArray(content), cipher).getEncoded());
  }

  private static List<byte[]> store(byte[] d, X509Certificate leaf, char[] password)
      throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry("key", BouncyCastlePeer.secret(d), password, new Certificate[] {leaf});
    var file = new ByteArrayOutputStream();
    store.store(file, password);
    return List.of(file.toByteArray());
  }

  private static List<byte[]> load(byte[] file, char[] password) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(new ByteArrayInputStream(file), password);
    String alias = store.aliases().nextElement();
    var key = (ECPrivateKey) store.getKey(alias, password);
    return List.of(
        BigIntegers.asUnsignedByteArray(32, key.getD()), store.getCertificate(alias).getEncoded());
  }

  private static List<byte[]> revoke(byte[] d, X509Certificate issuer, BigInteger serial)
      throws Exception {
    var now = new Date();
    return List.of(
        new JcaX509v2CRLBuilder(issuer, now)
            .addCRLEntry(serial, now, CRLReason.KEY_COMPROMISE.ordinal())
            .build(BouncyCastlePeer.signer(SIGNATURE, d))
            .getEncoded());
  }

  private static List<byte[]> checkCrl(byte[] der, X509Certificate issuer) throws Exception {
    var crl = (X509CRL) factory().generateCRL(new ByteArrayInputStream(der));
    crl.verify(issuer.getPublicKey());
    var entry = crl.getRevokedCertificates().iterator().next();
    return List.of(BigIntegers.asUnsignedByteArray(entry.getSerialNumber()));
  }

  private static X509Certificate certificate(byte[] der) throws Exception {
    return (X509Certificate) factory().generateCertificate(new ByteArrayInputStream(der));
  }

  private static CertificateFactory factory() throws Exception {
    return CertificateFactory.getInstance("X.509");
  }
}
