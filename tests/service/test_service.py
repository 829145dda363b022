import json
import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import saved

from markovtext import NgramModel
from markovtext.service import app
from markovtext.service.guard import Access, is_loopback


@pytest.mark.parametrize(
    ("command", "text", "options"),
    [
        ("suggest", "经济", {}),
        ("suggest", "我们要", {"k": 3, "words": 2, "attested": True}),
        ("fill", "经济_发展", {"k": 2}),
        ("generate", "今年", {"seed": 1}),
        ("score", "经济发展。", {"trace": True}),
        ("pinyin", "jkji", {"scheme": "xiaohe", "strict": True}),
        ("pinyin", "jingji", {"k": 3, "context": "中国", "fuzzy": True}),
        ("tag", "我爱北京", {"n_best": 2, "confidence": True, "explain": True, "universal": True}),
        ("cut", "我爱北京", {}),
        ("entities", "王小明在北京", {}),
    ],
)
def test_answers_are_the_commands_json(service, cli, command, text, options):
    flags = [
        part
        for name, value in options.items()
        for part in (f"{'-' if name == 'k' else '--'}{name.replace('_', '-')}", value)
        if part is not True
    ]
    block = ["--block", service.block] * (command in ("suggest", "fill", "generate", "pinyin"))
    assert service.client.post(
        f"/v1/{command}", json={"text": text, **options}
    ).json() == json.loads(cli(command, text, "--json", *flags, *block).out)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"text": "经济", "block": "block.json"}, 422, "block"),
        ({"text": "经济", "user_dict": "block.json"}, 422, "user_dict"),
        ({"text": "经济", "model": "other.mt"}, 422, "model"),
        ({"text": "经济", "k": 51}, 422, "k: Input should be less than or equal to 50"),
        ({"text": "经济", "words": 6}, 422, "words"),
        ({"text": "经济", "words": 2, "before": True}, 422, "--before"),
        ({"text": "a" * 10_001}, 422, "10000"),
        ({"text": "a" * 70_000}, 413, "65536"),
        ([], 422, "the body"),
    ],
)
def test_a_request_is_data_within_limits(service, body, status, cause):
    answer = service.client.post("/v1/suggest", json=body)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True)


def test_a_request_cannot_lift_the_operators_block_list(service, news):
    answer = service.client.post(
        "/v1/suggest", json={"text": "经济", "k": 20, "block": ["发展"], "user_dict": ["体制"]}
    )
    allowed = news.suggest("经济", 20, block=["发展", "体制"], user_dict=["体制"])
    assert answer.json()["suggestions"] == [one._asdict() for one in allowed]
    assert allowed != news.suggest("经济", 20, block=["发展"], user_dict=["体制"])


def test_other_hosts_and_origins_are_refused_unless_named(service):
    def status(**headers):
        return service.client.post("/v1/cut", json={"text": "好"}, headers=headers).status_code

    assert [
        status(host=one) for one in ("localhost:1", "[::1]", "other.test", "localhost.other.test")
    ] == [200, 200, 403, 403]
    assert [
        status(origin=one)
        for one in (service.url[:-1], "https://editor.test", "https://other.test", "null")
    ] == [200, 200, 403, 403]
    assert list(map(is_loopback, ("127.0.0.2", "::1", "0.0.0.0", "", "other.test"))) == [
        True,
        True,
        False,
        False,
        False,
    ]


def test_the_schema_holds_for_generated_requests(service):
    schema = schemathesis.openapi.from_dict(service.client.get("/openapi.json").json())
    modes = list(schemathesis.GenerationMode)
    cases = [
        one.ok().as_strategy(generation_mode=mode)
        for one in schema.get_all_operations()
        for mode in modes
        if one.ok().body
    ]
    checks = [
        schemathesis.checks.not_a_server_error,
        schemathesis.checks.status_code_conformance,
        schemathesis.checks.response_schema_conformance,
    ]

    @settings(max_examples=200)
    @given(st.one_of(cases))
    def check(case):
        case.call_and_validate(base_url=service.url, checks=checks)

    check()


def test_a_token_is_wanted_and_overload_gets_503_while_quick_requests_go_by(
    small_models, monkeypatch
):
    monkeypatch.setattr(app, "WAITING", 1)
    client = TestClient(app.create(app.Offer(*map(str, small_models)), Access([], [], "secret")))
    assert [
        client.post("/v1/cut", json={"text": "好"}, headers=h).status_code
        for h in ({}, {"Authorization": "Bearer secre"})
    ] == [401, 401]
    client.headers["Authorization"] = "Bearer secret"
    begun, free = threading.Event(), threading.Event()
    monkeypatch.setattr(NgramModel, "fill", lambda *_, **__: (begun.set(), free.wait(60), [])[2])
    with ThreadPoolExecutor(1) as pool, client:
        slow = pool.submit(client.post, "/v1/fill", json={"text": "_"})
        begun.wait(60)
        statuses = [
            client.post(f"/v1/{name}", json={"text": "_"}).status_code
            for name in ("fill", "suggest")
        ]
        free.set()
        assert [*statuses, slow.result().status_code] == [503, 200, 200]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_a_new_file_takes_over_a_damaged_one_does_not_and_sigterm_lets_a_request_finish(
    tools, small_models, tmp_path
):
    (path := tmp_path / "m.mt").write_bytes(saved(NgramModel.train(["秘密计划"])))
    with tools.serving("-m", path, "--tagger", small_models[1]) as running:

        def best():
            return running.client.post("/v1/suggest", json={"text": "秘密"}).json()["suggestions"][
                0
            ]["append"]

        assert best() == "计划"
        path.write_bytes(saved(NgramModel.train(["秘密会议"])))
        tools.until(lambda: best() == "会议")
        path.write_bytes(path.read_bytes()[:-1])
        tools.until(lambda: best() == "会议" and running.client.get("/health").json()["problems"])
        with socket.create_connection(("127.0.0.1", httpx2.URL(running.url).port)) as connection:
            connection.sendall(
                b"POST /v1/cut HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                b'Content-Length: 12\r\n\r\n{"text"'
            )
            assert best() == "会议"
            running.process.send_signal(signal.SIGTERM)
            connection.sendall(b':"a"}')
            assert connection.recv(999).startswith(b"HTTP/1.1 200")
        log = running.process.stderr.read()
        assert (running.process.wait(), "damaged" in log, "秘密" in log) == (0, True, False)
