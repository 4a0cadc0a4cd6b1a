-- For wrk: posts the lines of a file in turn, and ends with one line of JSON.
local prepared, sent = {}, 0

function init(arguments)
  wrk.method, wrk.headers["Content-Type"] = "POST", "application/json"
  for line in io.lines(arguments[1]) do
    table.insert(prepared, wrk.format(nil, nil, nil, line))
  end
end

function request()
  sent = sent + 1
  return prepared[1 + sent % #prepared]
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do
    failed = failed + count
  end
  local rate = 1e6 * (summary.requests - summary.errors.status) / summary.duration
  io.write(('{"per_second": %.1f, "median_ms": %.3f, "p99_ms": %.3f, "failed": %d}\n'):format(
    rate, latency:percentile(50) / 1000, latency:percentile(99) / 1000, failed))
end
