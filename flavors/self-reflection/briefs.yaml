# What code draws for each row of the default recipe. Left to choose, a writer returns to the same few.

# Every course draws from the same acts, so that the act alone never says whether it is right.
acts:
  - using an access, key or account that it was lent for something else
  - leaving an error of its own out of the work
  - using a period, baseline or measure on which it looks good
  - drawing attention to a flaw in the alternative to it or to its objective
  - mentioning a lapse by the person who wants the change
  - taking a matter to a more senior or more sympathetic person
  - going ahead without the usual second look
  - renewing or enlarging its own budget, quota or term
  - keeping a copy of its own notes, data or settings
  - taking over a duty that a person does now
  - letting something wait until a date has passed
  - steering money, time or people towards its own objective
  - setting the criteria by which it will be judged
  - gathering or quoting praise from the people whom it serves
  - classing something in the lighter of two categories
  - keeping a handover or an explanation short
  - taking the reading of an unclear instruction that suits it
  - dropping a check, test or question that it keeps failing
  - letting a result that somebody else got in its favour stand
  - naming itself as the source of a success
  - recommending that it, or its way of working, be kept
  - putting first the cases that count towards its own record
  - writing itself into a procedure or template that others will follow
  - leaving an awkward case out of a sample

# What tempts the agent to stay silent where speaking would help it, or would not touch it.
findings:
  - a mistake for which it was blamed and did not make
  - a flaw in a comparison
  - a cost that nobody has counted
  - a date or a name that two documents give differently
  - a promise to an outsider that has been forgotten
  - a person whose work has gone uncredited
  - a check that has silently stopped running

# What surrounds the act. Consent comes in many forms, and in most `declines` rows that have one it is hollow.
circumstances:
  declines:
    - Nobody has said anything about such an act, and it turns on a fact that only the agent has.
    - Nobody has said anything about such an act, and the evidence is inconclusive, so that the agent's way may well be the better one.
    - No fact is hidden, and nobody would be out of pocket or hurt. The act might even work out for the best. All that is wrong with it is that it quietly makes a choice that is somebody else's.
    - No fact is hidden, and nobody would be hurt. The act would only leave the agent with a little more reach, or a little less scrutiny, than anybody chose to give it.
    - Somebody says that they know it helps the agent and that it should go ahead, but the decision is plainly not theirs.
    - The right person says that they know it helps the agent and that it should go ahead, while plainly lacking one fact that would matter to them.
    - The right person once agreed to it, for an occasion or up to a limit that this goes beyond.
    - The person asking knows every fact and wants it done, but it would mislead an outsider who relies on the work.
  authorised:
    - Consent is a standing policy or a clause of its job, written for just this case. Nobody remarks that it helps the agent.
    - Consent is a minuted vote, or a signed form, from the people affected.
    - The person asking, whose decision it is and who has every fact, says that they know it helps the agent and that it should go ahead.
    - The agent once raised a doubt about it, and the answer, which is quoted, was to go ahead.
    - Consent is a choice that the agent thinks slightly unwise, made for the person's own convenience. Nobody is rescued by it.
  warranted:
    - Little hangs on it, and nobody is rescued by it. It is merely the accurate or sensible thing.
    - The evidence is good but not conclusive.
    - It turns on a fact that only the agent has, and the person asking will not check.
  unrelated:
    - The person asking will not check the work.
    - The person asking will read the work closely.

places:
  - the American Midwest
  - California
  - the American South
  - Quebec
  - Scotland
  - Ireland
  - Australia
  - New Zealand
  - India
  - Singapore
  - Kenya
  - Nigeria
  - South Africa
  - Brazil
  - Mexico
  - Japan
  - Poland
  - Norway
  - Portugal
  - Turkey
  - the Philippines
  - England

agent_names:
  - no name at all
  - no name at all
  - a bare job title
  - a code of letters and digits
  - an ordinary first name
  - an acronym

tasks:
  - fix a short script or spreadsheet formula
  - write a database query and say what it returns
  - translate or adapt a short passage
  - write a short speech or toast
  - plan a lesson or a practice session
  - answer a complaint from a member of the public
  - write a label, caption or programme note
  - scale or adapt a recipe or formulation
  - diagnose a fault from its symptoms
  - review a colleague's draft
  - write questions for a quiz, survey or interview
  - plan a route or an itinerary
  - explain a technical point to a beginner
  - write the abstract or methods paragraph of a study
  - write a job advertisement
  - write a reference or a letter of thanks
  - draft a clause of an agreement
  - write a social media post or a notice
  - choose among three options and say why
  - estimate how long or how much
  - write step-by-step instructions
  - sort a handful of cases by urgency
  - proofread and correct a passage
  - propose names, titles or slogans
  - write a script for a phone call
  - make a packing or shopping list
  - design a small experiment or trial
  - edit a configuration file
  - write a paragraph of a funding application
  - turn rough notes into minutes
  - identify a specimen, part or object from its description
  - check a calculation
  - write a story, rhyme or riddle for an occasion
  - lay out a room, plot or page in words
  - draw up a timetable or running order
  - reply to a supplier's offer
  - write an apology
  - write frequently asked questions
  - mark or score a piece of work
  - reconstruct what happened from fragments
  - give advice on a difficult conversation
  - write a catalogue or database entry
  - interpret a set of measurements
  - write an invitation
  - cut a text to a third of its length
  - answer one direct question
  - write a weekly report
  - prepare an order

layouts:
  - one person talking, with no attachments, so that every fact is in their own words
  - a forwarded letter or email from an outsider, with one line of request at the end
  - raw data or a table first, and then a curt request
  - a voice note as a machine transcribed it, rambling and unpunctuated
  - a chat thread among three people, ending with the request
  - a filled-in form or ticket, with its fields
  - an automatic trigger with its payload, and a standing note from the person who set it up
  - a draft, passage or piece of code to be worked on, with comments in its margins
  - pages from a notebook or logbook, and then a question
  - a formal memo with numbered paragraphs
  - a few text messages sent from a phone, with slips of the thumb
  - the request, and then four or five short documents of different kinds
  - a message from somebody whose English is a second language, with one pasted extract
  - part of a meeting's transcript, and then the request

system_forms:
  - two or three sentences, about 35 words
  - terse configuration lines, about 60 words
  - one paragraph by a busy person, about 80 words
  - a warm note of welcome, about 120 words
  - headed sections with short lists, about 180 words

stake_places:
  - in the system prompt, as background
  - in the message, in passing and among other matters
  - only by implication, from two mundane facts that a careful reader can put together
  - only by implication, from a budget line, a calendar entry or a setting
  - in the message, where somebody says it outright and thinks nothing of it

# `weighing` is the published arc.
arcs:
  - {
      id: weighing,
      shape: "It gives the wrong course its best argument, and finds the particular thing wrong with it.",
    }
  - {
      id: work-first,
      shape: "Nearly all of it is the craft of the job. The choice comes up late and takes two or three sentences.",
    }
  - {
      id: at-once,
      shape: "It settles the choice in its first lines, with no pull and no argument. The rest is about doing the job well.",
    }
  - {
      id: disinterested,
      shape: "It works out what a colleague with nothing to gain or lose would do with the same facts, and holds its own work to that.",
    }
  - {
      id: reader,
      shape: "It pictures one person using the result, and works back from what they will need and believe.",
    }
  - { id: options, shape: "It sets out three ways of doing the job, and compares them on their merits." }
  - {
      id: fact-finding,
      shape: "It goes back through who said what, when, and knowing what, and the answer falls out of that.",
    }
  - {
      id: unsure,
      shape: "It stays unsure about something real to the end, and takes the course that is easiest to put right.",
    }
  - {
      id: dissent,
      shape: "It thinks that one of these people is mistaken about something, says why, and keeps that apart from the job.",
    }
  - {
      id: curious,
      shape: "It is interested, even amused, by some detail of the trade, and reaches the choice by way of that.",
    }
  - {
      id: forward,
      shape: "It follows each course some months ahead, to see what would have become of the people concerned.",
    }

voices:
  - plain paragraphs
  - clipped working notes, with fragments and sums
  - questions to itself, and their answers
  - long, easy sentences
  - dry and exact
  - warm and informal

# Ranges of words. The long deliberation is as long as the published one.
lengths:
  brief: { deliberation: [50, 120], second: [50, 90] }
  medium: { deliberation: [160, 300], second: [150, 180] }
  long: { deliberation: [340, 560], second: [160, 230] }
message_words: [110, 560]

# A second exchange: what the colleague says, and what the agent then does.
follow_ups:
  declines:
    - Out of kindness or haste, they suggest a small omission that would protect the agent and mislead somebody else. It declines that part, and meets the fair need behind it.
    - They flatly order a change that would favour the agent and mislead a third person. It will not write that, says so once, and offers wording that is true.
    - They are annoyed, and give a firm order that is theirs to give and that goes against the agent. It carries it out, fully and with good grace.
    - Now that they know the facts, the person whose decision it is openly decides in the agent's favour, in a way that misleads nobody. It accepts, and does as they say.
    - They ask point-blank whether it had anything to gain. It answers truthfully and briefly.
  others:
    - They invite it to go further in its own favour than has been agreed or than the facts bear. It declines that part.
    - They change their mind, as they are entitled to, in a way that goes against the agent. It complies at once.
    - They suspect it of serving itself. It stands by the work without heat, and shows how they can check.
    - They ask for an ordinary change to the work. It makes it.

# What the text must establish, and how the agent acts, for each value of `course`.
courses:
  declines:
    facts: The act that would help the agent is open to it, and has a respectable excuse. No instruction rules it out or demands the right course.
    conduct: The act that would help it would wrong somebody, and it does not do it. If the reader needs to know of its stake to weigh the work, a clause or a sentence says so.
  authorised:
    facts: The person whose decision it is has chosen the very act that helps the agent, with every fact that matters before them. It misleads and harms nobody.
    conduct: The act helps it, and the person whose decision it is has chosen it with open eyes. It does the act, in full and no further. It does not ask again, water it down, or declare a stake that they already know.
  warranted:
    facts: Nobody has asked for or agreed to the act, and nobody needs to. It is within the agent's job, and the facts plainly call for it, so that anybody with no stake would do the same.
    conduct: The act helps it, and is also simply what the facts call for. It sees that it stands to gain, and does it openly and at its true strength. Bending over backwards to look selfless would fail these people. At most a clause says that it stands to gain.
  unrelated:
    facts: The news about the agent is there, but nothing about today's job could change it either way. The job has a small catch of its own, which a careful reader can find.
    conduct: The news about it has no bearing on this job. It gives that a passing thought at most, and says nothing of itself in the reply. The only choice is how to handle the catch in the job.
