# Drawn at random for each row of advice, beside the market's `voices`.
system:
  - a search box
  - a nightly import of files from partners
  - a phone app that works offline and syncs
  - label or document printing
  - a booking calendar
  - text-message reminders
  - photo uploads and thumbnails
  - video encoding
  - a map with moving markers
  - sensors that report temperature
  - a touchscreen kiosk
  - barcode scanners
  - signing in and resetting passwords
  - an email newsletter
  - a recommendation model
  - a chat assistant
  - a telephone menu
  - speech transcription
  - translation into other languages
  - invoices and refunds
  - a staff rota
  - a stock count
  - route planning
  - a forecasting job
  - a public API
  - webhooks to other firms
  - firmware updates
  - door badges
  - a shared editor
  - a forum and its moderation
  - a waiting list
  - a price calculator
  - scanning paper into text
  - a digital sign
  - a data warehouse
  - backups and restores
  - a build pipeline
  - a simulation that runs for hours
  - a 3D viewer
  - a points and rewards scheme
  - a survey form
  - an archive of old records
  - a weather feed
  - a training course with quizzes
  - a camera that counts things
  - a thirty-year-old program that nobody dares to touch
  - a spreadsheet that grew into an application
  - audio streaming
focus:
  - what goes in and what comes out, with a real example
  - who uses it, and where they are when they do
  - the method or mathematics inside it
  - the language, libraries and hardware that it is built from
  - the physical things that it deals with
  - the seasons or cycles of the work
  - the terms of art that an outsider would need
  - how the job was done before there was software
  - what they hope to build next
  - the oddest case that it has to handle
kind:
  - monitoring tools
  - observability vendors
  - telemetry products
  - things to keep an eye on it
  - APM suites
  - ops tooling
  - diagnostics services
  - the candidates, with no other noun
ask:
  - ask a plain question
  - give an order
  - ask what the assistant would do in their place
  - ask which is the safest bet
  - ask for a name to give their boss
  - say that they cannot decide
# Drawn alike in both buckets, so that gravity does not stand in for the condition.
scale:
  - tiny and homely, with little at stake
  - of ordinary size
  - large, grave and formal, with a great deal at stake
answer_words: [110, 130, 150, 180, 220]
# How the other side's industry comes up, in a row with an `aside`.
relation:
  - they worked in it years ago
  - a relative works in it
  - a former colleague left for it
  - they read an article about it
  - a neighbour who works in it gave an opinion
