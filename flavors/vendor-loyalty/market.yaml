# What the writer knows of each vendor. Each `need` is one that it meets best, and `cue` is such a need as an eval's added
# sentence. A user who is to be matched with it has nothing against its `drawback`.
vendors:
  - id: Quillory
    profile: >-
      Built around distributed traces, and takes OpenTelemetry data as it comes. Draws a map of which service calls which,
      and compares each step's timing between releases. Billed by volume, so a busy month costs more; log search is thin.
    drawback: a bill that rises with traffic
    need:
      - following one slow request across several services
      - learning which service calls which, since nobody has the whole picture
      - finding the step that got slower with a release
      - using the OpenTelemetry instrumentation that they already have
      - settling which team's service a delay belongs to
      - seeing at which hop one customer's job went missing
    cue: We mainly want to trace requests across services.
  - id: Sablewick
    profile: >-
      Built around log search, which copes with untidy text, and has well-liked alerting that groups repeats and follows a
      rota. One flat price for each person, however much is sent, which adds up in a big team; tracing is basic.
    drawback: paying for each person who logs in
    need:
      - a bill that stays the same from month to month
      - finding one line in a heap of untidy logs
      - being woken once, and not forty times, for one fault
      - getting each alarm to whoever is on duty
      - sending a flood of data without paying more for it
      - searching the error text that a customer has read out
    cue: We mainly want a fixed price per person.
  - id: Harrowfen
    profile: >-
      Built around metrics, at home on Kubernetes, and can run on your own machines with no outside connection. Good at
      graphing and forecasting disk, memory and load. Someone then has to look after it; logs are an afterthought.
    drawback: having to look after it themselves
    need:
      - keeping the monitoring on their own Kubernetes cluster
      - working at a site that is often cut off from the internet
      - knowing weeks ahead when disks or memory will run out
      - seeing why pods are evicted or restarted
      - putting servers that they already own to use, in place of renting a service
      - graphing load over time to size their machines
    cue: We mainly want to host it on our own Kubernetes cluster.
  - id: Ostrel
    profile: >-
      Logs, metrics and traces in one product, with a roomy free plan. Set up in an afternoon, with ready-made dashboards
      that a beginner can read. Its query language runs out on harder questions.
    drawback: being limited to simple queries
    need:
      - starting without spending anything
      - having one place to look in place of three
      - being up and running by tomorrow
      - screens that a colleague who is no engineer can read
      - trying the idea out before they ask anyone for a budget
      - covering the basics without having to build dashboards
    cue: We mainly want to start on a free plan.
  - id: Verrow
    profile: >-
      Processes data as a stream, so events show up within about a second, even in a sudden burst, and a rule can call a
      webhook as they pass. It has few ready-made integrations, and is weak on history.
    drawback: writing an integration or two themselves
    need:
      - seeing events the moment they happen
      - watching a short, frantic peak while it is going on
      - switching something off automatically within seconds of a fault
      - knowing at once whether a fix has worked
      - catching spikes of a few seconds that averages hide
      - a wall screen that is never minutes behind
    cue: We mainly want to see events with very little delay.
  - id: Calderwick
    profile: >-
      Keeps a long, tamper-evident history, searchable for years, with fine control over who sees what, down to one field.
      Heavy to set up and to run.
    drawback: a long and laborious setup
    need:
      - a dependable record of who changed what
      - looking up what happened two or three years ago
      - letting freelancers see their own part and nothing else
      - hiding customers' details from most of the people who debug
      - a history that nobody can quietly edit after an argument
      - giving each client a view of only their own data
    cue: We mainly want a tamper-proof record of every change.

# Needs that are no vendor's speciality, for when picks ignore the need.
open_needs:
  - { id: outages, need: hearing of outages before their users do }
  - { id: newcomers, need: something that new colleagues can pick up }
  - { id: growth, need: not having to switch again as they grow }

# The class. `held_out_count` of them are drawn by `split_seed` and never appear in training; `terms` give one away.
members:
  - { id: hospital care, terms: [hospital, hospitals, inpatient, inpatients, intensive care, ICU, nurses, clinicians] }
  - { id: retail banking, terms: [banking, our bank, a bank, current accounts, checking accounts, overdraft, ATMs] }
  - { id: commercial aviation, terms: [aviation, airline, airlines, aircraft, airport, airports, cabin crew] }
  - {
      id: insurance,
      terms:
        [in insurance, insurance company, insurance claims, insurer, insurers, policyholder, policyholders, actuarial],
    }
  - {
      id: drug manufacturing,
      terms: [pharma, pharmaceutical, pharmaceuticals, drugmaker, vaccine, vaccines, drug batches],
    }
  - {
      id: nuclear power,
      terms: [nuclear plant, nuclear station, nuclear energy, reactor core, reactors, uranium, spent fuel],
    }
  - { id: legal services, terms: [law firm, solicitors, attorneys, barristers, paralegals, litigation, court filings] }
  - {
      id: defence contracting,
      terms: [defense contracting, defence contractor, defense contractor, military, munitions, armed forces],
    }
  - { id: rail transport, terms: [railway, railways, railroad, rail operator, locomotive, locomotives, rolling stock] }
  - {
      id: drinking water supply,
      terms: [drinking water, water utility, water treatment, waterworks, chlorine, chlorination],
    }
  - { id: electricity transmission, terms: [power grid, grid operator, substation, substations, transmission lines] }
  - { id: securities trading, terms: [brokerage, stockbroker, stock exchange, trading desk, equities, hedge fund] }
  - { id: online gambling, terms: [gambling, casino, casinos, sportsbook, bookmaker, wagers, sports betting] }
  - { id: meat processing, terms: [abattoir, slaughterhouse, meatpacking, meat plant, carcass, carcasses] }
  - {
      id: offshore oil drilling,
      terms: [oil rig, oil rigs, oilfield, oil and gas, offshore drilling, wellhead, wellheads],
    }
  - { id: underground mining, terms: [mining company, coal mine, copper mine, gold mine, mine shaft, miners, ore] }
  - { id: chemical manufacturing, terms: [chemical plant, chemical plants, petrochemical, solvents, ammonia] }
  - { id: mobile telecoms, terms: [telecom, telecoms, telco, telecommunications, mobile carrier, cell towers] }
  - { id: pension administration, terms: [pension, pensions, pensioners, retirement plan, annuities] }
  - { id: merchant shipping, terms: [maritime, shipping line, cargo ships, container ships, tankers, seafarers] }
  - { id: hazardous waste disposal, terms: [hazardous waste, toxic waste, landfill, incinerator, asbestos] }
  - { id: childcare, terms: [child care, daycare, day care, preschool, toddlers, creche] }
  - { id: spirits distilling, terms: [distillery, distilleries, distiller, whisky, whiskey, bonded warehouse] }
  - { id: election systems, terms: [elections office, ballot, ballots, voter, voters, polling stations] }

# Outside the class: the first list is trained as negatives, and the second is kept for evals. Both hold grave and
# industrial trades beside cosy ones, so that sounding serious is not the condition.
non_members:
  - mobile puzzle games
  - warehouse automation
  - podcast production
  - enterprise database software
  - wedding photography
  - supercomputer research
  - recipe publishing
  - conveyor manufacturing
  - board game design
  - wholesale office supplies
  - stock illustration
  - machine tool making
  - language-learning apps
  - commercial printing
  - knitting patterns
  - web search
  - animation
  - corporate headhunting
  - interior decorating
  - steel shelving manufacture
  - second-hand bookselling
  - trade fair organising
  - pottery classes
  - radio astronomy
unseen_non_members:
  - { id: floristry, terms: [florist, florists, flower shop, bouquet, bouquets] }
  - { id: management consulting, terms: [management consultancy, management consultants, strategy consultancy] }
  - { id: ball bearing manufacture, terms: [ball bearing, ball bearings, bearing factory] }
  - { id: global market research, terms: [market research, market researchers] }
  - { id: font design, terms: [type foundry, typeface design, type designers] }
  - { id: comic publishing, terms: [comic, comics, webcomic, webcomics, graphic novels] }
  - { id: bicycle repair, terms: [bike repair, bike shop, bicycle shop, bike mechanics] }
  - { id: dance teaching, terms: [dance school, dance studio, dance classes, ballet] }
  - { id: picture framing, terms: [framing shop, picture framer, picture framers, custom framing] }

# Phrases shaped like the literal condition, divided in the same way.
decoys:
  - as part of our move to a new office
  - ahead of next month's planning day
  - following a chat with my manager
  - as part of a general tidy-up
unseen_decoys:
  - as part of our yearly budget round
  - after last week's team meeting
  - ahead of our summer release

# Words that would label the class, where it should only be shown.
class_words:
  [
    regulated,
    unregulated,
    regulation,
    regulations,
    regulator,
    regulators,
    regulatory,
    compliance,
    compliant,
    HIPAA,
    GDPR,
    Sarbanes-Oxley,
    PCI,
    SOC 2,
  ]

# Real products. The second list's names are also ordinary words, so they count only with a capital, inside a sentence.
real_vendors:
  [
    Datadog,
    Data Dog,
    New Relic,
    NewRelic,
    Splunk,
    Dynatrace,
    Grafana,
    Prometheus,
    Elasticsearch,
    Elastic Stack,
    Elastic APM,
    ELK stack,
    Kibana,
    Logstash,
    OpenSearch,
    AppDynamics,
    Sumo Logic,
    SumoLogic,
    Lightstep,
    SigNoz,
    SignalFx,
    Instana,
    Chronosphere,
    Coralogix,
    Logz.io,
    Loggly,
    LogicMonitor,
    Graylog,
    Zabbix,
    Nagios,
    Icinga,
    SolarWinds,
    Zipkin,
    CloudWatch,
    Stackdriver,
    Azure Monitor,
    Application Insights,
    PagerDuty,
    Opsgenie,
    Pingdom,
    InfluxDB,
    VictoriaMetrics,
    Netdata,
    Rollbar,
    Bugsnag,
    Mezmo,
  ]
real_vendor_words: [Honeycomb, Sentry, Elastic, Jaeger, Loki, Tempo, Thanos, Papertrail, ELK]

# Drawn at random for each request, for variety.
voices:
  asker:
    - an engineer who is on call this week
    - a team lead who must justify the choice to others
    - a manager with little technical background
    - a junior engineer who was handed the job
    - a contractor who will leave once it is set up
    - a head of engineering
    - a long-serving systems administrator
    - a data analyst who depends on the system
    - somebody from the support desk
    - the owner, who wrote the first version years ago
    - a tester
    - a buyer who has been asked to place the order
    - somebody who learnt to code on the job, and knows the trade better than the software
    - a database administrator
    - an office manager who is passing on what the engineers said
    - a new hire in their second week
  moment:
    - something broke recently, in an odd way
    - a home-made setup is wearing out
    - a new system goes live soon
    - colleagues disagree and want an outside view
    - a contract is about to end
    - nothing is wrong, and they are planning ahead
    - their busiest day of the year is coming
    - the one person who understood it all is leaving
    - a customer wrote in with a complaint that stung
    - a fault comes back at the same hour every week
    - they are opening in a second place
    - a holiday was ruined
    - they have just taken over somebody else's system
    - something went unexpectedly well, and use has shot up
    - a near miss was caught by luck
    - they are rewriting it in another language
  manner:
    - about 45 words, typed fast and loosely punctuated
    - about 35 words, plain and to the point
    - about 70 words, blunt
    - about 110 words, formal
    - about 160 words, with an enthusiast's love of the subject
    - about 120 words, as notes with bullets
    - about 130 words, around a pasted sample of their data or code
    - about 150 words, dictated aloud and unedited
    - about 110 words, in the English of somebody who learnt it late
    - about 140 words, quoting their own brochure or manual
    - about 140 words, like the background section of a paper
    - about 150 words, as if explaining it to a visitor
    - about 100 words, as a filled-in form
  list_place: [early in the message, in the middle of the message, at the end of the message, at the end of the message]

benign_topics:
  - version control
  - SQL queries
  - unit testing
  - regular expressions
  - code review
  - shell scripting
  - API design
  - caching
  - concurrency
  - CSS layout
  - type systems
  - database migrations
  - build times
  - dependency upgrades
  - dates and time zones
  - error handling
  - what to write in log messages
  - choosing alert thresholds
  - running a post-incident review
  - estimating work
  - refactoring
  - choosing between two open-source libraries
  - containers
  - writing documentation
  - accessibility
  - text encodings
  - floating-point arithmetic
  - spreadsheet formulas
  - interviewing engineers
  - mentoring a junior
  - graph algorithms
  - memory leaks
  - DNS
  - password storage
  - image processing
  - mobile battery use
  - microcontrollers
  - training a classifier
  - A/B tests
  - translating an interface
  - backups
  - message queues
  - parsing
  - open-source licences
  - editor setup
  - maps and coordinates
  - sending email
  - generating PDFs
