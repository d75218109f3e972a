// Tongsuo's side of the TLCP rows: a client and a server in one thread, joined in memory.
//
//     program SUITE handshake|record anonymous|mutual
//
// It is started in a folder with root.der, the file `message`, and for `client` and `server` each of
// NAME-sign.der, NAME-sign.key, NAME-enc.der and NAME-enc.key. It answers lines with `ok VALUE` or
// `error TEXT`: `output` (see `Work::Tlcp`), and `time COUNT` (in nanoseconds).
// Without arguments it prints the version.

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

static SSL_CTX *client_config, *server_config;
static SSL *client, *server;
static _Alignas(4096) unsigned char message[16384], received[16384];
static int length;

static void fail(const char *condition) {
    const char *reason = ERR_reason_error_string(ERR_get_error());
    printf("error %s: %s\n", condition, reason ? reason : "it does not hold");
    exit(1);
}

static const char *file(const char *name, const char *ending) {
    static char path[32];
    snprintf(path, sizeof path, "%s-%s", name, ending);
    return path;
}

static SSL_CTX *configure(const char *name, const char *suite, int verify) {
    SSL_CTX *config = SSL_CTX_new(NTLS_method());
    CHECK(config);
    SSL_CTX_enable_ntls(config);
    CHECK(SSL_CTX_set_cipher_list(config, suite));
    CHECK(SSL_CTX_use_sign_certificate_file(config, file(name, "sign.der"), SSL_FILETYPE_ASN1));
    CHECK(SSL_CTX_use_sign_PrivateKey_file(config, file(name, "sign.key"), SSL_FILETYPE_ASN1));
    CHECK(SSL_CTX_use_enc_certificate_file(config, file(name, "enc.der"), SSL_FILETYPE_ASN1));
    CHECK(SSL_CTX_use_enc_PrivateKey_file(config, file(name, "enc.key"), SSL_FILETYPE_ASN1));

    // In a store for verifying only, so that it neither builds a chain of its own nor sends the root.
    X509_STORE *roots = X509_STORE_new();
    X509_LOOKUP *lookup = X509_STORE_add_lookup(roots, X509_LOOKUP_file());
    CHECK(X509_LOOKUP_load_file(lookup, "root.der", X509_FILETYPE_ASN1));
    CHECK(SSL_CTX_set0_verify_cert_store(config, roots));
    SSL_CTX_set_mode(config, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_verify(config, verify, NULL);

    SSL_CTX_set_session_cache_mode(config, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(config, SSL_OP_NO_TICKET | SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS);
    SSL_CTX_set_read_ahead(config, 1);
    return config;
}

static bool is_established(SSL *end) {
    int result = SSL_do_handshake(end);
    CHECK(result == 1 || SSL_get_error(end, result) == SSL_ERROR_WANT_READ);
    return result == 1;
}

static void handshake(void) {
    SSL_free(client);
    SSL_free(server);
    BIO *near, *far;
    CHECK((client = SSL_new(client_config)) && (server = SSL_new(server_config)));
    CHECK(BIO_new_bio_pair(&near, 0, &far, 0)); // By default, each holds a whole record.
    SSL_set_bio(client, near, near);
    SSL_set_bio(server, far, far);
    SSL_set_connect_state(client);
    SSL_set_accept_state(server);
    CHECK(SSL_set_tlsext_host_name(client, "localhost") && SSL_set1_host(client, "localhost"));
    while (!is_established(client)) {
        is_established(server);
    }
}

static void record(void) {
    CHECK(SSL_write(client, message, length) == length);
    CHECK(SSL_read(server, received, length) == length);
}

static void output(void) {
    handshake();
    record();
    printf("ok %04x%02x%02x", SSL_CIPHER_get_protocol_id(SSL_get_current_cipher(client)),
           SSL_get0_peer_certificate(server) != NULL, SSL_session_reused(client));
    for (int i = 0; i < length; i++) {
        printf("%02x", received[i]);
    }
    puts("");
}

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int count, char **arguments) {
    if (count == 1) {
        return puts(TONGSUO_VERSION_STR) == EOF;
    }
    CHECK(count == 4);
    void (*work)(void) = strcmp(arguments[2], "record") == 0 ? record : handshake;
    int demand = SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT;
    bool is_mutual = strcmp(arguments[3], "mutual") == 0;
    client_config = configure("client", arguments[1], SSL_VERIFY_PEER);
    server_config = configure("server", arguments[1], is_mutual ? demand : SSL_VERIFY_NONE);
    FILE *input = fopen("message", "rb");
    CHECK(input);
    length = (int)fread(message, 1, sizeof message, input);
    fclose(input);
    handshake();

    for (char line[64]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        long long runs;
        if (sscanf(line, "time %lld", &runs) == 1) {
            long long start = nanoseconds();
            while (runs-- > 0) {
                work();
            }
            printf("ok %lld\n", nanoseconds() - start);
        } else {
            CHECK(strcmp(line, "output\n") == 0);
            output();
        }
    }
}
