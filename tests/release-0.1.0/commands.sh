# The commands of release 0.1.0, from its cookbook and then its README. Never edit them.
headcount convert -o samples/requests.csv.gz 2020.gz
headcount convert -o samples/requests-later.csv.gz 2021.gz
headcount info 2020.gz
headcount report
headcount top cache-control 2020.gz
headcount top vary 2020.gz --members
headcount explain top vary accept-encoding 2020.gz --members
headcount diff top:vary 2020.gz 2021.gz --members
headcount top cache-control 2020.gz --where :type=script --where :status=200
headcount report cache-control 2020.gz
headcount explain cache-control misspelt s-max-age 2020.gz
headcount top :site 2020.gz --where 'server~(?i)^apache'
headcount explain top server nginx/1.18.0 2020.gz
headcount report freshness 2020.gz --by :type --limit 5
headcount top :host 2020.gz --where :main=true --where :scheme=https --where '!strict-transport-security'
headcount report security 2020.gz
headcount report unregistered 2020.gz
headcount diff cache-control 2020.gz 2021.gz --same-origins
headcount diff top::scheme 2020.gz 2021.gz
headcount cat 2020.gz --where :host=pixel.metrics.example
headcount report cache-control samples/requests.csv.gz --first 100
headcount report all 2020.gz --output survey.html
headcount top server 2020.gz --limit 10 --output servers.md
headcount report cache-control 2020.gz --limit 0 --output directives.csv
headcount export 2020.gz 2020.parquet
headcount convert -o httparchive_Feb_1_2020_requests.csv.gz feb.gz
headcount top server feb.gz --where :main=true
headcount report all feb.gz --output survey.html
headcount explain cache-control misspelt s-max-age feb.gz
headcount diff cache-control 2019.gz feb.gz --same-origins
headcount fetch urls.txt live.gz
