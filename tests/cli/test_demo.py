from samework.cli import dashboard


def test_without_pytorch_the_demo_says_why_there_is_no_live_audit(db, monkeypatch, capsys):
    monkeypatch.setattr("samework.hub.has_local_extra", lambda: False)
    dashboard._launch_live_audit(db, "http://127.0.0.1:8000")
    assert capsys.readouterr().err.startswith("No live audit was started. Local models need PyTorch")
