-- The cookbook's Almanac figures, counted by DuckDB from each response's raw header lines.
--
-- A query follows a line with its figure's name. For `top` and `count` it gives each response that
-- is in a row: the group, the key, the response's id, and an amount if the row has a sum. For `stats`
-- it gives each group and number.

CREATE MACRO lines(h, wanted) AS [x.value FOR x IN h IF x.name = wanted];
CREATE MACRO field(h, wanted) AS
    CASE WHEN len(lines(h, wanted)) > 0 THEN array_to_string(lines(h, wanted), ', ') END;
CREATE MACRO pieces(v, sep) AS
    [trim(x) FOR x IN regexp_extract_all(v, '(?:"[^"]*"|[^' || sep || '])+') IF trim(x) <> ''];
CREATE MACRO name_of(x) AS lower(trim(regexp_extract(x, '^[^=;]*')));
CREATE MACRO argument_of(x) AS trim(trim(regexp_extract(x, '^[^=;]*=([^;]*)', 1)), '"');
CREATE MACRO names(v, sep) AS [name_of(x) FOR x IN pieces(v, sep)];
CREATE MACRO or_whole(all_names, v) AS CASE WHEN len(all_names) = 0 THEN [v] ELSE all_names END;
CREATE MACRO arguments(v, sep, wanted) AS
    [argument_of(x) FOR x IN pieces(v, sep) IF name_of(x) = wanted];
CREATE MACRO whole_number(x) AS CASE WHEN regexp_full_match(x, '-?\d+') THEN x::HUGEINT END;
CREATE MACRO unix_time(v) AS epoch(try_strptime(
    regexp_extract(v, '^\w+, (\d\d.*) GMT$', 1), ['%d %b %Y %H:%M:%S', '%d-%b-%y %H:%M:%S']))::BIGINT;
CREATE MACRO first_time(v) AS unix_time(regexp_extract(v, '^[^,]*,[^,]*'));
CREATE MACRO hosts(v) AS regexp_extract_all(v, 'https?://[^\s;,]+');

CREATE TABLE r AS SELECT *,
    headers AS h,
    epoch(time)::BIGINT AS received,
    field(headers, 'cache-control') AS cc,
    coalesce([lower(trim(split_part(x, '=', 1))) FOR x IN pieces(field(headers, 'cache-control'), ',')], [])
        AS directives,
    field(headers, 'content-security-policy') AS csp,
    field(headers, 'content-encoding') AS coding,
    lines(headers, 'set-cookie') AS cookies,
    nullif(lower(trim(coalesce(
        regexp_extract_all(field(headers, 'content-type'), '(?:^|,) *([\w.+-]+/[^;,]+)', 1)[-1],
        regexp_extract(field(headers, 'content-type'), '^[^;]*')
    ))), '') AS mime
FROM responses;

CREATE TABLE attributes AS
SELECT id, party, name_of(a) AS name, trim(regexp_extract(a, '=(.*)', 1)) AS value
FROM (SELECT id, party, unnest(string_split(c, ';')[2:]) AS a
      FROM (SELECT id, party, unnest(cookies) AS c FROM r))
WHERE trim(a) <> '';

CREATE TABLE ranks AS SELECT DISTINCT rank AS bound FROM r WHERE main;

-- RFC 9111 §3 and §4.2, for a private cache.
CREATE TABLE lifetimes AS
SELECT id, least(seconds, 2147483648) AS lifetime FROM (
    SELECT id, coalesce(first_time(field(h, 'date')), received) AS sent,
        CASE
            WHEN 'max-age' IN directives
                THEN greatest(coalesce(whole_number(arguments(cc, ',', 'max-age')[1]), 0), 0)
            WHEN field(h, 'expires') IS NOT NULL
                THEN greatest(coalesce(first_time(field(h, 'expires')) - sent, 0), 0)
            WHEN first_time(field(h, 'last-modified')) IS NOT NULL
                AND (status IN (200, 203, 204, 206, 300, 301, 308, 404, 405, 410, 414, 451, 501)
                    OR 'public' IN directives OR 'private' IN directives)
                THEN greatest((sent - first_time(field(h, 'last-modified'))) // 10, 0)
        END AS seconds
    FROM r
    WHERE coalesce(method, 'GET') IN ('GET', 'HEAD') AND status >= 200 AND status NOT IN (304, 428, 429, 431, 511)
        AND 'no-store' NOT IN directives
        -- A no-cache that names fields is only about those.
        AND '' NOT IN coalesce(arguments(cc, ',', 'no-cache'), []))
WHERE seconds IS NOT NULL;

-- # Cache-Control directive shares
SELECT [], unnest(or_whole(directives, cc)), id FROM r WHERE cc IS NOT NULL;

-- # Invalid Cache-Control directives
SELECT [], d, id FROM (SELECT unnest(directives) AS d, id FROM r)
WHERE d NOT IN ('', 'max-age', 's-maxage', 'public', 'private', 'no-cache', 'no-store',
    'no-transform', 'immutable', 'must-revalidate', 'must-understand', 'proxy-revalidate',
    'stale-while-revalidate', 'stale-if-error');

-- # Vary members
SELECT [], unnest(or_whole(names(field(h, 'vary'), ','), field(h, 'vary'))), id FROM r;

-- # Top hosts using immutable
SELECT [], host, id FROM r WHERE 'immutable' IN directives;

-- # Invalid Date / Last-Modified / Expires
SELECT [], n || '!~^\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT$', id
FROM r, unnest(['date', 'last-modified', 'expires']) AS _(n)
WHERE field(h, n) NOT LIKE '___, __ ___ ____ __:__:__ GMT';

-- # TTL percentiles by type
SELECT [type], lifetime FROM r JOIN lifetimes USING (id);

-- # max-age percentiles
SELECT [], whole_number(unnest(arguments(cc, ',', 'max-age'))) FROM r;

-- # Content older than its TTL
SELECT [], ':time - last-modified - :lifetime > 0', id FROM r JOIN lifetimes USING (id)
WHERE lifetime > 0 AND received - unix_time(field(h, 'last-modified')) > lifetime;

-- # Resource age percentiles by party and type
SELECT [party, type], received - unix_time(field(h, 'last-modified')) FROM r;

-- # Cache-Control x Expires, ETag x Last-Modified, 3 years, 2 clients
SELECT [year(make_timestamp(received * 1000000))::VARCHAR, client], a || ' ' || word || ' ' || b, id
FROM r, (VALUES ('cache-control', 'expires'), ('etag', 'last-modified')) AS p(a, b),
    (VALUES ('and', 2), ('or', 1)) AS w(word, needed)
WHERE (field(h, a) IS NOT NULL)::INT + (field(h, b) IS NOT NULL)::INT >= needed;

-- # Cacheable responses with Set-Cookie
SELECT [], unnest(['set-cookie',
    CASE WHEN 'private' IN directives THEN 'set-cookie and cache-control.private' END]), id
FROM r WHERE len(cookies) > 0 AND 'no-store' NOT IN directives;

-- # HSTS includeSubDomains / preload
SELECT [], unnest(names(field(h, 'strict-transport-security'), ';,')), id FROM r WHERE main;

-- # HSTS max-age percentiles
SELECT [], whole_number(unnest(arguments(field(h, 'strict-transport-security'), ';,', 'max-age')))
FROM r WHERE main;

-- # CSP directive usage
SELECT [], lower(regexp_extract(unnest(pieces(csp, ';,')), '^\S+')), id FROM r WHERE main;

-- # Commonest hosts allowed in CSP
SELECT [], unnest(hosts(csp)), id FROM r WHERE main;

-- # CSP length and host count percentiles: the length
SELECT [], strlen(csp) FROM r WHERE main;

-- # CSP length and host count percentiles: the hosts
SELECT [], list_unique(hosts(csp)) FROM r WHERE main AND csp IS NOT NULL;

-- # COEP / COOP values
SELECT [field(h, 'cross-origin-embedder-policy')], field(h, 'cross-origin-opener-policy'), id FROM r;

-- # Security headers on first-party hosts
SELECT [], x.name, id FROM r, unnest(h) AS _(x)
WHERE party = 'first' AND x.name IN ('strict-transport-security', 'content-security-policy',
    'x-frame-options', 'x-content-type-options', 'referrer-policy');

-- # Security headers by rank and client
SELECT [client, bound::VARCHAR], x.name, id FROM r, ranks, unnest(h) AS _(x)
WHERE main AND rank <= bound
    AND x.name IN ('strict-transport-security', 'content-security-policy', 'x-frame-options');

-- # HTTPS pages with an HTTP subresource
SELECT [], ':scheme=http', id FROM r
WHERE url ILIKE 'http:%' AND page IN (SELECT page FROM r WHERE main AND url ILIKE 'https:%');

-- # MIME type vs file extension
SELECT [nullif(lower(regexp_extract(regexp_extract(
    regexp_extract(url, '^[^/]*//[^/?#]*(/[^?#]*)', 1), '/([^/;]*)[^/]*$', 1), '\.([^.]*)$', 1)), '')],
    mime, id
FROM r;

-- # Client hints requested (header part)
SELECT [], unnest(names(field(h, 'accept-ch'), ',')), id FROM r;

-- # Top cookie names
SELECT [], trim(regexp_extract(unnest(cookies), '^([^=;]*)=', 1)), id FROM r;

-- # Cookie attributes, share of cookies
SELECT [party], name, id, count(*) FROM attributes GROUP BY ALL;

-- # Commonest cookie Max-Age / Expires values: Max-Age
SELECT [], value, id FROM attributes WHERE name = 'max-age';

-- # Commonest cookie Max-Age / Expires values: Expires
SELECT [], value, id FROM attributes WHERE name = 'expires';

-- # Cookies per site, percentiles
SELECT [], sum(len(cookies)) FROM r GROUP BY page;

-- # Protocols advertised in Alt-Svc
SELECT [], unnest(names(field(h, 'alt-svc'), ',')), id FROM r;

-- # Sites with Link rel=preload
SELECT [], 'link.rel=preload', id FROM r
WHERE regexp_matches(field(h, 'link'), '(?i)>[^<]*;\s*rel\s*=\s*"?([\w-]+ )*preload\b');

-- # Share of HTTP/2+ requests per page, percentiles
SELECT [], avg(coalesce(version IN ('h2', 'h3'), false)::INT) FROM r GROUP BY page;

-- # Compression by party
SELECT [party], coding, id FROM r;

-- # Compression by CDN
SELECT [cdn], coding, id FROM r;

-- # Compression by MIME type
SELECT [mime], coalesce('content-encoding=' || coding, 'not content-encoding'), id, coalesce(bytes, 0)
FROM r WHERE coding IS NULL OR coding IN ('gzip', 'br');

-- # CDN vs origin by cumulative rank
SELECT [bound::VARCHAR], ':cdn', id FROM r, ranks WHERE main AND rank <= bound AND cdn IS NOT NULL;
