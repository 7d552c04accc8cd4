WARC/1.0
WARC-Type: metadata
WARC-Date: 2024-01-02T03:04:05Z
WARC-Target-URI: <https://a.example/x>
Content-Type: application/json
Content-Length: 263

{"Envelope": {"WARC-Header-Metadata": {"WARC-Type": "response", "WARC-Target-URI": "https://a.example/"}, "Payload-Metadata": {"HTTP-Response-Metadata": {"Response-Message": {"Status": "200", "Version": "HTTP/1.1"}, "Headers": {"Vary": ["a", "b"], "Age": "1"}}}}}

