package main

import (
	"crypto/ecdsa"
	"crypto/rand"
	"encoding/base64"
	"math/big"
	"time"

	"github.com/emmansun/gmsm/cfca"
	"github.com/emmansun/gmsm/pkcs"
	"github.com/emmansun/gmsm/pkcs7"
	"github.com/emmansun/gmsm/smx509"
)

// runPKI has the operations on messages, keystores and CRLs.
func runPKI(operation, call string, a [][]byte) [][]byte {
	switch operation {
	case "cms-sign":
		return signMessage(call, a[0], certificate(a[1]), a[2])
	case "cms-verify":
		message, roots := must(pkcs7.Parse(a[1])), smx509.NewCertPool()
		roots.AddCert(certificate(a[0]))
		if len(a[2]) > 0 {
			message.Content = a[2]
		}
		check(message.VerifyWithChain(roots))
		return results(message.Content)
	case "cms-encrypt":
		envelope := map[string]func(pkcs.Cipher, []byte, []*smx509.Certificate) ([]byte, error){
			"pkcs7": pkcs7.EncryptSM, "cfca": cfca.EnvelopeMessage, "cfca-legacy": cfca.EnvelopeMessageLegacy,
		}[call]
		return results(must(envelope(pkcs.SM4CBC, a[1], []*smx509.Certificate{certificate(a[0])})))
	case "cms-decrypt":
		if call == "cfca-legacy" {
			return results(must(cfca.OpenEnvelopedMessageLegacy(a[2], certificate(a[1]), secret(a[0]))))
		}
		return results(must(must(pkcs7.Parse(a[2])).Decrypt(certificate(a[1]), secret(a[0]))))
	case "store":
		return results(must(cfca.MarshalSM2(a[2], secret(a[0]), certificate(a[1]))))
	case "load":
		key, leaf, err := cfca.ParseSM2(a[1], must(base64.StdEncoding.DecodeString(string(a[0]))))
		check(err)
		return results(scalar(key), leaf.Raw)
	case "read-cfca-request":
		request := must(cfca.ParseCertificateRequest(a[0]))
		check(request.CheckSignature())
		return results([]byte(request.ChallengePassword), point(request.TmpPublicKey.(*ecdsa.PublicKey)))
	case "revoke":
		now := time.Now()
		entries := []smx509.RevocationListEntry{{SerialNumber: new(big.Int).SetBytes(a[2]), RevocationTime: now}}
		list := &smx509.RevocationList{
			Number: big.NewInt(1), ThisUpdate: now, NextUpdate: now.Add(time.Hour), RevokedCertificateEntries: entries,
		}
		return results(must(smx509.CreateRevocationList(rand.Reader, list, certificate(a[1]), secret(a[0]))))
	case "check-crl":
		list := must(smx509.ParseRevocationList(a[0]))
		check(list.CheckSignatureFrom(certificate(a[1])))
		return results(list.RevokedCertificateEntries[0].SerialNumber.Bytes())
	}
	panic(operation)
}

func signMessage(call string, d []byte, signer *smx509.Certificate, content []byte) [][]byte {
	if call == "cfca" {
		attached := must(cfca.SignMessageAttach(content, signer, secret(d)))
		return results(attached, must(cfca.SignMessageDetach(content, signer, secret(d))))
	}
	message := must(pkcs7.NewSMSignedData(content))
	check(message.AddSigner(signer, secret(d), pkcs7.SignerInfoConfig{}))
	attached := must(message.Finish())
	message.Detach()
	return results(attached, must(message.Finish()))
}

func certificate(der []byte) *smx509.Certificate { return must(smx509.ParseCertificate(der)) }
