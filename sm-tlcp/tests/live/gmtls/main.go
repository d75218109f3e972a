// Makes one TLCP connection with tjfoc/gmsm, and echoes on it until the other side closes.
// It runs in the folder that the example `certificates` makes.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"

	"github.com/tjfoc/gmsm/gmtls"
	"github.com/tjfoc/gmsm/x509"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func identity(file string) gmtls.Certificate {
	return must(gmtls.LoadX509KeyPair(file, file))
}

func main() {
	address := flag.String("connect", "", "be a client of this address, not a server")
	mutual := flag.Bool("mutual", false, "show a client certificate, or demand one")
	flag.Parse()

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile("root.pem")))
	config := &gmtls.Config{GMSupport: gmtls.NewGMSupport(), RootCAs: roots, ClientCAs: roots}

	var stream *gmtls.Conn
	if *address != "" {
		config.ServerName = "localhost"
		if *mutual {
			config.Certificates = []gmtls.Certificate{identity("client-sign.pem")}
		}
		stream = gmtls.Client(must(net.Dial("tcp", *address)), config)
	} else {
		config.Certificates = []gmtls.Certificate{identity("server-sign.pem"), identity("server-enc.pem")}
		if *mutual {
			config.ClientAuth = gmtls.RequireAndVerifyClientCert
		}
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		fmt.Println("ACCEPT", listener.Addr())
		stream = gmtls.Server(must(listener.Accept()), config)
	}
	defer stream.Close()
	must(0, stream.Handshake())

	name := "nobody"
	if certificates := stream.ConnectionState().PeerCertificates; len(certificates) > 0 {
		name = certificates[0].Subject.CommonName
	}
	fmt.Println("peer:", name)
	must(io.Copy(stream, stream))
}
