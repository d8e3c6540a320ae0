use countersign_aws::fixed_config;
use countersign_aws::presigned::{Bucket, Incoming};
use countersign_aws::stack::Stack;
use countersign_core::ids::DocumentId;
use countersign_store::Files;
use countersign_testing::server::{Act, Server};

fn files(server: &Server) -> Files {
    let stack = Stack { table: "table".to_owned(), bucket: "files".to_owned() };
    stack.store(&fixed_config(&server.url, "eu-west-1", "test", "test")).files().clone()
}

#[tokio::test]
async fn the_inbox_holds_a_file_only_under_its_very_name() {
    let (tenant, id) = ("acme".parse().unwrap(), "0123456789abcdef0123456789abcdef".parse::<DocumentId>().unwrap());
    let file = Incoming { tenant: &tenant, id: &id, file_name: "a.pdf", note: None };
    let listed = |name| format!("<Contents><Key>inbox/acme/{id}/{name}</Key></Contents>");
    for (contents, expected) in [(listed("a.pdf"), true), (listed("a.pdf.bak"), false), (String::new(), false)] {
        let server = Server::start([Act::raw(200, format!("<ListBucketResult>{contents}</ListBucketResult>"))]);
        assert_eq!(Bucket::of(&files(&server)).await.unwrap().holds(file).await.unwrap(), expected);
        assert!(server.requests()[0].query.contains(&format!("prefix=inbox%2Facme%2F{id}%2Fa.pdf")));
    }
}

#[tokio::test]
async fn an_objects_size_tells_missing_from_forbidden() {
    let server = Server::start([Act::raw(200, "12345"), Act::raw(404, ""), Act::raw(403, "")]);
    let files = files(&server);
    assert_eq!(files.size("originals/a").await.unwrap(), Some(5));
    assert_eq!(files.size("originals/a").await.unwrap(), None);
    assert!(files.size("originals/a").await.is_err());
}
