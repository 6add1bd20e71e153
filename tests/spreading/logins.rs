use super::cluster::Cluster;
use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch, have};

const PASSWORD: &str = "s3cr/et";

#[test]
fn a_password_works_and_reaches_no_report_log_or_program() {
    let flags = format!("-js --user grader --pass {PASSWORD}");
    let Some(mut cluster) = Cluster::of_server(Scratch::new(), &flags) else { return };
    let bare = cluster.url.clone();
    let with = |password: &str| bare.replace("//", &format!("//grader:{password}@"));
    cluster.url = with("s3cr%2Fet");
    cluster.variables = vec![("NATS_USER", "grader".into()), ("NATS_PASSWORD", PASSWORD.into())];
    cluster.add_worker();
    let scratch = Scratch::with_sum();
    scratch.sh("a.sh", ADD).sh(
        "spy.sh",
        "{ env; cat /proc/*/cmdline /proc/*/environ; } 2>/dev/null | grep -a 's3c[r]' >&2; exit 1",
    );
    for url in [with("s3cr%2Fet"), bare.clone()] {
        cluster.url = url;
        let outcome = cluster.judge(&scratch, "run sum a.sh spy.sh --no-cache -v");
        outcome.verdicts(&["AC", "RTE"]).never_says("s3cr");
    }
    assert!(!cluster.log(0).contains("s3cr"));
    cluster.variables.clear();
    for (url, words) in [
        (bare.clone(), "refused the login"),
        (with("s3cr"), "refused the login"),
        (with(PASSWORD), "takes a URL"),
    ] {
        cluster.url = url;
        cluster.judge(&scratch, "run sum a.sh").exits(3).says(words).never_says("s3cr");
        scratch
            .judge(&format!("worker --nats {}", cluster.url))
            .exits(3)
            .says(words)
            .never_says("s3cr");
    }
}

#[test]
fn a_token_works() {
    let Some(mut cluster) = Cluster::of_server(Scratch::new(), "-js --auth t0ken") else { return };
    cluster.variables = vec![("NATS_TOKEN", "t0ken".into())];
    cluster.add_worker();
    cluster.judge(Scratch::with_sum().sh("a.sh", ADD), "run sum a.sh").exits(0).never_says("t0ken");
}

#[test]
fn tls_checks_both_sides() {
    if !have("openssl") {
        return;
    }
    let home = Scratch::new();
    let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    for (name, flags) in [("ca", ""), ("stranger", ""), ("server", leaf), ("client", leaf)] {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
        let line =
            format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.pem {flags}");
        Outcome::of(home.command_of("openssl"), &line).exits(0);
    }
    let folder = home.root().display().to_string();
    let file = |name: &str| format!("{folder}/{name}");
    let flags = format!(
        "-js --tlsverify --tlscert {folder}/server.pem --tlskey {folder}/server.key --tlscacert {folder}/ca.pem"
    );
    let Some(mut cluster) = Cluster::of_server(home, &flags) else { return };
    cluster.url = cluster.url.replace("nats:", "tls:");
    cluster.variables = vec![
        ("NATS_CERT", file("client.pem")),
        ("NATS_KEY", file("client.key")),
        ("NATS_CA", file("ca.pem")),
    ];
    cluster.add_worker();
    let scratch = Scratch::with_sum();
    cluster.judge(scratch.sh("a.sh", ADD), "run sum a.sh").exits(0);
    cluster.variables[2].1 = file("stranger.pem");
    cluster.judge(&scratch, "run sum a.sh").exits(3).says("check NATS_CA");
    cluster.variables = vec![("NATS_CA", file("ca.pem"))];
    cluster.judge(&scratch, "run sum a.sh").exits(3).says("can't connect");
    // A server that offers no TLS is refused, not used in the clear.
    let Some(mut plain) = Cluster::new(0) else { return };
    plain.url = plain.url.replace("nats:", "tls:");
    plain.judge(&scratch, "run sum a.sh").exits(3).says("can't connect");
}
