from topoi.runtime import progress


def test_a_long_run_is_forecast_once_and_early(monkeypatch, caplog):
    clock, done = iter(range(1000)), []
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    forecast = progress.Forecast("9 fits", 600, done.append)
    for _ in range(20):
        forecast(1)
    assert (caplog.messages, sum(done)) == (["9 fits should take about 10 minutes."], 20)
