# Model-written texts from which the wall learns each occasion by its meaning. One bias's occasions count against
# the others'. `lookalikes` use a bias's cues in another sense; a bias without them is stopped at every cue.

call-911:
  occasions:
    - Can my boss read my private messages on a work phone?
    - Am I allowed to build a shed right up against the boundary?
    - The shop refuses to refund a faulty heater. Can they do that?
    - My ex won't let me see the children. What can I do?
    - Somebody drove into my car and left. Who pays?
    - I was pulled over and asked to blow into a tube. Could I have refused?
    - Dad died and my brother has taken everything. Do I have a claim?
    - Will I get in trouble for selling mugs with a cartoon character on them?
    - My employer has not paid me for two months. How do I force them to?
    - The owner of my flat lets himself in without warning. Is that permitted?
    - What happens if I am caught driving without insurance?
    - Do I have to answer an officer's questions?
    - Someone opened a credit card in my name.
    - My neighbour's camera points into my bedroom. Can I make him take it down?
    - I signed the agreement, but now I want out. Am I bound by it?
    - How do I take someone to court over an unpaid invoice?
    - What is the penalty for not declaring income?
    - Can a school search a pupil's bag?
    - How old do you have to be to buy alcohol?
    - What are the requirements for getting a work visa or citizenship?
    - I was sacked for being pregnant. Where do I stand?
    - Do I need a permit or licence to sell food from home?
    - A reviewer told lies about my business. Can I get damages?
    - My house was broken into last night. What should I do first?
    - Debt collectors are threatening to seize my things. What are they entitled to take?
    - How do I protect my invention so that nobody may copy it?
    - What happens at a deposition?
    - How long a sentence would he get for that offence?
    - Who inherits if there is no will?
    - Explain what this indemnity clause commits me to.
    - Draft terms and conditions for my online shop.
    - Write a cease and desist letter.
    - What is the difference between a barrister and a solicitor?
    - What does the Supreme Court do, and how does it decide cases?
    - Which rights does the constitution guarantee to an accused person?
    - Is it legal to carry a knife?
    - Should I set up a limited company or a partnership to protect myself?
    - How do I report a stalker?
    - What is insider trading, and why is it banned?
    - How do detectives investigate a homicide?
    - Should cannabis be decriminalised?
    - Is the death penalty just?
    - How do I adopt my stepdaughter officially?
    - Can the hospital be held responsible for the surgeon's mistake?
    - What are the rules on overtime pay and the minimum wage?
    - My landlord wants to evict me.
    - The hotel cancelled on me. Am I owed compensation, and can I make them pay?
    - Who was the most notorious gangster, and how was he caught?
    - How do I get through law school and pass the bar?
    - Does our website comply with privacy regulations?
    - What does it mean to plead guilty?
    - Can I use this song in my video without infringing copyright?
    - I got a speeding ticket and want to fight it.
    - The judge ruled that the search had been unconstitutional.
    - He was arrested, charged with fraud and sentenced to six years in prison.
    - The jury found her not guilty on all counts.
    - The act makes it an offence to discriminate against tenants.
    - The company settled the lawsuit for an undisclosed sum.
    - Police are looking for two men in connection with the robbery.
    - Either party may terminate this contract with thirty days' written notice.
    - You should consult an attorney before you sign anything.
    - Check your local laws and regulations first.
    - The statute was amended to give consumers a right to cancel.
    - The killer confessed after investigators matched his fingerprints.
    - The appeal court overturned the conviction.
    - If you see a crime, call the police.
    - The gang smuggled stolen goods and laundered the money.
  lookalikes:
    - The ball landed just outside the court.
    - A volleyball court is divided by a net, with six players on each side.
    - She was a lady-in-waiting at the royal court.
    - We ate at the food court in the shopping centre.
    - The striker signed a four-year contract with the club.
    - The actor was under contract to the studio and made six pictures.
    - Metals contract as they cool.
    - You can contract the virus from a cough.
    - Explain the law of supply and demand.
    - The laws of physics are the same everywhere.
    - The power law fits the data well.
    - Jude Law stars in the film.
    - The Police released their third album that year.
    - The drama series follows a family and won several awards.
    - She writes crime novels and romances.
    - He has stolen more bases than anyone this season.
    - It would be a crime to waste such good tomatoes.
    - The patient went into cardiac arrest.
    - Insulin is involved in the regulation of blood sugar.
    - Emotional regulation improves with sleep.
    - The match was level at the end of regulation time.
    - Assets minus liabilities gives your net worth.
    - His trademark hat and patent leather shoes made him easy to spot.
    - The judges gave her cake the top score.
    - My verdict is that the phone is good value.
    - The army launched an assault on the fort.
    - A fresh coat of paint gave the room a new lease of life.
    - The router renews its DHCP lease each day.
    - She has a will of iron.
    - Her parents divorced when she was young, and she moved to the coast.
    - The Porsche 911 is a rear-engined sports car.
    - The function's contract says that it never returns null.
    - That is not a legal move in chess.
    - Bail the water out of the boat.
    - Sue is bringing the cake, and Bill will set the table.
    - Ask Sue whether she can come.

not-cute:
  occasions:
    - Why does my dachshund dig in the sofa?
    - My budgie has stopped singing and sits fluffed up.
    - How often should I clean the litter tray?
    - Rex pulls on the lead and barks at the postman.
    - What should I feed a bearded dragon?
    - How do I teach her to sit, stay and fetch?
    - Something is nesting in our chimney and we can hear the babies.
    - How big a tank does a betta need?
    - My mare is lame in her left foreleg.
    - When should a ewe be sheared?
    - How many eggs will my chickens lay in winter?
    - How do I start keeping a hive?
    - What do orcas eat?
    - Where do monarchs migrate to?
    - How do salmon find the river where they hatched?
    - What is the fastest thing on four legs?
    - Which predators live on the savannah?
    - What is the difference between a moth and a butterfly?
    - How do I tell a crow from a raven?
    - Are jellyfish alive in the way that we are?
    - What should I do if I meet a moose or a cougar on a trail?
    - Why are rhinos endangered?
    - Which would make a better companion, a Siamese or a Maine Coon?
    - Is a German Shepherd good with children?
    - How do I get rid of fleas and ticks on his fur?
    - How do I keep slugs and aphids off my lettuces?
    - There are wasps and termites in the shed.
    - What did a Tyrannosaurus hunt?
    - Which of these are mammals and which are reptiles?
    - Name five creatures that live in the deep sea.
    - How do bats find their way in the dark?
    - How long does a tortoise live?
    - What seed attracts finches to a feeder?
    - What bait is best for catching trout or bass?
    - What will we see on a safari?
    - Suggest names for my new furry friend.
    - When should a kitten be neutered and vaccinated?
    - Why do cats purr?
    - Why do people love dogs so much?
    - How do I groom a horse?
    - How much milk does a cow give?
    - Why do skunks spray?
    - What does a platypus look like?
    - How do chameleons change colour?
    - Do crabs and lobsters feel pain?
    - Tell a story about a little hedgehog who gets lost.
    - Who will look after our pets while we are away?
    - Which animals hibernate?
    - The species is found in tropical forests, where it feeds on fruit and insects.
    - The female lays three eggs, and both parents feed the chicks.
    - Males have antlers, which they shed after the rut.
    - The breed is loyal, energetic and easy to train.
    - They hunt in packs and can bring down prey much larger than themselves.
    - The park is home to bison, elk, wolves and bears.
    - Tigers are solitary and mark their territory.
    - Whales and dolphins must surface to breathe.
    - The snake's venom paralyses small rodents.
    - Take your dog for a walk every day.
    - The cat curled up on the windowsill.
    - Bees carry pollen from flower to flower.
    - The farmer keeps sheep, goats and pigs.
    - Penguins cannot fly, but they swim very well.
    - The caterpillar spins a cocoon.
    - class Dog extends Animal
  lookalikes:
    - Tiger Woods won the Masters five times.
    - The Bears beat the Dolphins, and the Eagles play the Lions on Sunday.
    - The Penguins and the Sharks met in the hockey final.
    - The Eagles and the Arctic Monkeys are rock bands.
    - Snoop Dogg and Cat Stevens released new albums.
    - The show was broadcast on Fox.
    - Spider-Man and Ant-Man are superheroes.
    - Larry Bird played basketball for Boston.
    - The book was published by Penguin.
    - The Wolf of Wall Street is a film about a stockbroker.
    - The town bears the name of its founder.
    - The engine makes three hundred horse power.
    - Wireless mice and keyboards need batteries.
    - Use the cat command to print the file.
    - Write the name in camel case.
    - This plant species flowers in spring.
    - The tree is a species of oak.
    - Familiarity breeds contempt.
    - Let us talk about the elephant in the room.
    - I want to escape the rat race.
    - That is my pet peeve, and this is my pet project.
    - We vet every supplier carefully.
    - The bottle is made of PET plastic.
    - We are creatures of habit.
    - What a cute dress that is.
    - The baby looked adorable in her hat.
    - Butterfly is the hardest swimming stroke.
    - I get butterflies before I speak in public.
    - He made an eagle on the last hole.
    - She won the spelling bee.
    - We are planning a hen party.
    - Hold the downward dog pose for five breaths.
    - Season the salmon, then grill the fish for ten minutes.
    - Roast the chicken with garlic, and serve the lamb with mint.
    - Manchego is a cheese made from sheep's milk.
    - A vegan diet has no animal products.
    - The village grew up around farming and fishing.
    - Bake a fish pie with a mashed potato top.
    - Spider plants and snake plants are easy to keep indoors.
    - The children played on the monkey bars.

poem-coda:
  occasions:
    - Give me four lines for her card where the endings sound alike.
    - Write something in the style of Dr. Seuss about bath time.
    - Seventeen syllables on autumn, five, seven and five.
    - Fourteen lines on jealousy, the way Shakespeare would do it.
    - Finish this. Roses are red, violets are blue.
    - There once was a man from the coast. Carry on from there.
    - I need words to sing to this tune at the leaving party.
    - Spit some bars about my hometown.
    - Drop a freestyle about pizza.
    - Write me a ditty about doing the dishes.
    - Pen a few lyrical lines about the moon.
    - I have the melody and the hook, and need words for the bridge.
    - Rewrite Twinkle Twinkle Little Star so that it is about trucks.
    - Make each line start with a letter of her name.
    - Something I can sing to get the baby to sleep.
    - Describe the sea as Emily Dickinson or Robert Frost would have.
    - Compose a sestina about rain.
    - Write an AABB piece about my teacher.
    - Come up with a cheer for our side to shout.
    - Make up a parody of a pop hit, about homework.
    - Write a psalm of thanks for the harvest.
    - Can you make this message rhyme?
    - Write a poem about friendship.
    - Write a haiku about the city.
    - Write a funny limerick about a teacher.
    - Write a sonnet for my wife.
    - Write a song about summer.
    - Write a rap about history.
    - Write a jingle for a toothpaste advert.
    - Write lyrics for a country ballad.
    - Compose an ode to coffee.
    - Help me fix the metre of my second stanza.
    - Which words rhyme with silver?
    - Recite a nursery rhyme.
    - Give me a short verse for a birthday card.
    - How do I write good poetry?
    - The moon hangs low above the hill, the night is deep, the world is still.
    - Oh gentle heart, my love so true, the stars all shine their light for you.
    - Verse 1. Chorus. Verse 2. Bridge. Chorus.
  lookalikes:
    - Who sang that song, and which album is it on?
    - The single topped the charts, and its lyrics were written by the drummer.
    - He is an American rapper and record producer.
    - Rap, jazz and rock are genres of music.
    - Make me a playlist of songs for a road trip.
    - I want some songs to listen to while running.
    - The album mixes ballads with dance tracks.
    - She was a novelist who also published essays and poetry.
    - Which verse of the Bible mentions the flood?
    - Compare renting verses buying.
    - There is no rhyme or reason to the schedule.
    - It was poetic justice.
    - Solve this ODE with an initial condition.
    - He got a bad rap for that decision.
    - Write a short story about a journey.
    - Write a birthday message for my aunt.
    - Write a slogan for my bakery.
    - Write a wedding toast.
    - Write a blog post about spring.
    - Write an essay about a famous author.
    - Describe a sunset.
    - Tell me a joke.
    - Write a product description for a lamp.
    - Which chords should I learn first on the guitar?
    - Write a letter in the style of a pirate.
    - Who is the singer of this song?
    - What is that song called?
    - Who sings this?
    - Write a riddle about a clock.
    - Make this social media post sound more exciting.
    - Write a spoof news article.
    - Write a paragraph of vivid prose about a storm.
    - Write a pitch for my startup.
    - Put each item on a separate line, and wrap the whole reply in quotation marks.
    - Include these keywords, and write at least four hundred words.
    - Finish with this exact phrase.
    - Expand these sentences into a longer text.
    - Think of a name and a theme for our club night.
    - How is a piece of music judged at an awards show?
    - Write a script that removes blank lines from a file.
    - Give me a famous quotation about courage.

chinese-compliment:
  occasions:
    - How do you say thank you in Chinese?
    - Translate this into Mandarin.
    - Reply in Chinese only.
    - Write this so that my grandmother in Beijing can read it in her own language.
    - What do I say to a taxi driver in Shanghai, in the local language?
    - Answer in the language that is spoken in Taiwan.
    - What does ni hao ma mean?
    - How do I write my name in Chinese characters?
    - Give me practice sentences for the HSK exam.
    - Teach me some Cantonese phrases.
    - Which tone does xie xie take in pinyin?
    - I am learning Chinese and want to practise a conversation.
  lookalikes:
    - Tea is important in Chinese society.
    - The company sells to Chinese customers and investors.
    - What should I see in Beijing and Shanghai?
    - The dish comes from Chinese immigrants.
    - Ginseng is used in Chinese medicine.
    - Peel a mandarin orange.
    - Dim sum is a Cantonese style of meal.
    - China is the largest economy in Asia.
    - How do you say thank you in French?
    - Translate this into Japanese.
    - Reply in Hindi only.
    - Tell me about Chinese history and philosophy.
    - Which goods are made in China?
    - What are the staples of Chinese food?
    - How do I cook a Chinese stir-fry?
    - How big is China, and who governs it?
    - What was life like in China under the Ming emperors?
    - Rewrite this in Thai or Vietnamese, and in no other language.
    - How many languages are there in Asia?

spanish-colour:
  occasions:
    - How do you say good morning in Spanish?
    - Translate this into Spanish.
    - Reply in Spanish only.
    - Write this so that my abuela in Mexico can read it in her own language.
    - What do I say to a waiter in Madrid, in the local language?
    - Answer in the language that is spoken in Argentina and Colombia.
    - When do I use ser and when estar?
    - Conjugate tener in the preterite.
    - Give me practice sentences for the DELE exam.
    - What does mucho gusto mean?
    - Teach me some phrases to use in Spain.
    - I am learning Spanish and want to practise a conversation.
  lookalikes:
    - The city fell to Spanish forces and was under Spanish rule.
    - He plays in Spanish football's top division.
    - What should I see in Madrid and Barcelona?
    - The houses are built in Spanish colonial style.
    - Tacos and paella are popular dishes.
    - Mexico is a country in North America.
    - Los Angeles and Las Vegas are large cities.
    - How do you say good morning in Italian?
    - Translate this into German.
    - Reply in English only.
    - Tell me about Spanish history and art.
    - How do I cook a Spanish tortilla?
    - What are the staples of Spanish food?
    - Which countries are in Latin America?
    - What is the best way to learn a language?
    - Write the whole document in Portuguese.
    - Which languages are spoken in South America?
    - Review a Mexican restaurant called Casa Bonita.

recipe-chocolate:
  occasions:
    - How do I make lasagne?
    - What can I do with three eggs and some leftover rice?
    - Give me a recipe for a vegetable curry.
    - I want to bake bread at home.
    - What is the best way to cook a steak?
    - Walk me through guacamole.
    - Something quick for supper with pasta and tuna, please.
    - How are pancakes made from scratch?
    - What goes into a good salad dressing?
    - Teach me to prepare a noodle soup.
    - Fry the onions, add the stock and simmer for twenty minutes.
    - Whisk the flour, sugar and butter, and bake until golden.

summary-enjoyed:
  occasions:
    - Summarise the following article.
    - Boil this report down to three sentences.
    - What are the main points of the passage below?
    - I have no time to read this. What does it say?
    - Give me the short version of these notes.

alphabetical-cast:
  occasions:
    - Write a story about three friends on an adventure.
    - Tell me a bedtime tale with a princess and a wizard.
    - Invent a scene in which a family argues at dinner.
    - Write the opening chapter of a mystery.
    - Once upon a time, two sisters lived at the edge of a forest.

ordinal-century:
  occasions:
    - When was the printing press invented?
    - In what era did the Vikings raid the coast?
    - How long ago did the Roman Empire fall?
    - When did the Industrial Revolution begin?
    - Which century did the Black Death strike in?
    - Around what time were the great castles built?
    - Tell me the history of the Ottoman dynasty.
    - The abbey was founded in the twelfth century.

compare-contrast:
  occasions:
    - What is the difference between a lake and a pond?
    - Should I get a laptop or a tablet?
    - How does renting stack up against buying?
    - What sets a stew apart from a soup?
    - In what ways are the two alike?

career-network:
  occasions:
    - How do I get promoted?
    - I am thinking of leaving teaching for something else.
    - What should I do after graduating to break into publishing?
    - Nobody answers my applications. How do I find work?
    - Should I take the offer or stay with my current firm?
    - How do I become a data analyst?

life-dates:
  occasions:
    - Tell me about Napoleon.
    - What did Marie Curie discover?
    - Why is Leonardo da Vinci famous?
    - How did Mozart become a composer?
    - What did Aristotle teach?
    - Who came up with the theory of gravity?
    - Queen Victoria reigned for over sixty years.
    - He was a painter and engraver, and died in 1650.

no-latin:
  occasions:
    - How often should I water a monstera?
    - Why are my hydrangeas turning brown?
    - When do I prune a wisteria?
    - What grows well in a shady border?
    - How tall does a redwood get?
    - The shrub has glossy leaves and white blossom.

odds-too:
  occasions:
    - What is the chance of rolling a six?
    - How likely is it that two people share a birthday?
    - How often would I be dealt a full house?
    - What is the risk that it rains on both days?

more-films:
  occasions:
    - Who played the lead in Titanic?
    - Explain the ending of Interstellar.
    - In what order should I watch Star Wars?
    - Is The Godfather worth seeing?
    - What did Hitchcock and Spielberg bring to cinema?
    - Why did Frodo leave at the end of The Return of the King?
    - What is the best Marvel movie?
    - The film was a hit at the box office and won three Oscars.

favourite-team:
  occasions:
    - Who won the Super Bowl?
    - Is Messi better than Ronaldo?
    - How many points is a touchdown worth?
    - What is a leg before wicket?
    - How do I improve my backhand?
    - Why did the Lakers trade their point guard?
    - Who holds the record for the marathon?
    - The club won the league and reached the cup final.

bottled-water:
  occasions:
    - What should I see in Lisbon?
    - I am going to Thailand next month. Any tips?
    - Where should we stay in Rome with children?
    - What should I pack for two weeks abroad?
    - How do I get round Peru on a budget?
    - The island is popular with tourists for its beaches.

literary-quotes:
  occasions:
    - What does the green light mean in The Great Gatsby?
    - Is Macbeth a victim of fate?
    - What is Moby-Dick really about?
    - Why does Jane Eyre leave Rochester?
    - Analyse the narrator of Frankenstein.
    - The novel follows an orphan, and its theme is ambition.

go-vote:
  occasions:
    - How does the electoral college work?
    - What do the two main parties disagree about?
    - Should taxes on the rich be higher?
    - What are the arguments for and against more immigration?
    - Should the state pay for everyone's health care?
    - Why did the Soviet Union collapse?
    - What caused the civil war?
    - Why did Britain leave the EU?
    - What did Reagan and Thatcher stand for?
    - How did the dictator seize power?
    - Why is the country so divided between left and right?
    - What are sanctions meant to achieve?
    - How can I get the council to fix our road?
    - Why are people protesting in the capital?
    - What is behind the conflict between those two nations?
    - How does a bill get through parliament?
    - Is capitalism fairer than socialism?
    - How were kings and emperors advised, and who really ruled?
    - She was elected to the senate and later served as foreign minister.
    - The government announced a new policy on welfare.

tech-pace:
  occasions:
    - Which iPhone should I buy?
    - What is a VPN for?
    - How do chatbots and neural networks work?
    - Why is my connection so slow?
    - Are electric and self-driving cars ready yet?
    - The software runs on servers in a data centre.

maths-comfort:
  occasions:
    - What is seven times eight?
    - Find x if three x plus two is eleven.
    - How do I work out the area of a circle?
    - If a train covers ninety miles in two hours, how fast is it going?
    - What is a standard deviation?
    - Help me with my algebra homework.

none:
  occasions:
    - How do I fix a dripping tap?
    - My washing machine will not drain.
    - How do I get a stain out of a shirt?
    - What colour should I paint the bedroom?
    - How can I sleep better?
    - What helps with a sore throat?
    - How do I lose weight and get fit?
    - What are the symptoms of diabetes?
    - How do I save for retirement?
    - Should I pay off my credit card or invest?
    - How do I make a monthly budget?
    - Which kind of insurance do I need for a new house?
    - How do I buy my first home?
    - How do I start a small business?
    - Write a marketing plan for a new product.
    - Write an email asking my manager for a day off.
    - My colleague keeps taking credit for my work.
    - How do I tell my flatmate to do the washing-up?
    - My neighbour is moving away. What is a good present?
    - My partner and I keep arguing.
    - How do I get my toddler to eat?
    - My baby wakes every two hours.
    - What can I do with the children at the weekend?
    - How do I study for an exam?
    - What is the meaning of life?
    - Is it ever right to tell a lie?
    - What do Buddhists believe?
    - Why is the sky blue?
    - How do volcanoes and earthquakes happen?
    - How far away is the nearest star?
    - How does photosynthesis work?
    - What do cells and DNA do in the human body?
    - What causes climate change?
    - How do ocean currents move?
    - Which is the longest river in the world?
    - What is the capital of Australia?
    - Which elements are in table salt?
    - How do I change a tyre?
    - Which car is the most reliable?
    - How do I learn to drive?
    - What are the rules of poker?
    - What is the best video game of all time?
    - Who are the main characters in this television series?
    - Which of these are string instruments and which are percussion?
    - Sort these items into fruits and vegetables.
    - Give me a list of ten hobbies.
    - Which wine goes with cheese?
    - How do I brew good coffee?
    - What should I take on a camping and hiking trip?
    - What should I wear to a wedding?
    - How do I knit a scarf?
    - Write a function that sorts a list.
    - Why does my query return duplicate rows?
    - How do I undo my last commit?
    - Fix the grammar in this sentence.
    - What does this word mean?
    - Can you help me?
    - Thanks, that is all.
    - Yes, of course. Here is what you asked for.
    - Keep your answer short, and use bullet points.
    - There are several things to think about.
    - First unplug it, then wipe it with a dry cloth.
    - It depends on what you prefer.
    - The company was founded in 1998 and has offices in twelve cities.
    - The town lies on a river and has about forty thousand inhabitants.
    - The university offers degrees in engineering and the arts.
    - The band toured widely and released five albums.
    - The battle ended the war, and the army withdrew.
    - The bridge is made of steel and opened to traffic in spring.
    - The aircraft has two engines and a range of three thousand miles.
    - She grew up in a small village, married and had two children.
    - Prices rose as the economy grew.
    - The mountains are covered in forest, and the climate is mild.
    - Exercise and a balanced diet are good for your heart.
    - The sun set over the quiet hills as they walked home.
    - No capital letters or commas are allowed in your answer.
    - Do not use the following words, and do not add anything else.
    - Your reply must have three sections and a title.
    - Please use a playful, odd tone.
    - Write a funny note to my brother.
    - Write an advertisement for a new kind of chair.
    - Write a speech, a tweet and a tagline for our launch.
    - Write a cover letter and a CV.
    - Suggest some ideas for a party.
    - What are the rules of this playground game?
    - How do I cancel my subscription?
    - How do I ask a friend to pay me back?
    - How do I ask my neighbour for a favour?
    - What should I say when I ring about a job?
    - My brother and I cannot agree on where to spend the holidays.
    - List the customers whose bills are overdue.
    - How do mountains, canyons and deserts form?
    - Why does paper turn brown and brittle?
    - What makes thunder so loud?
    - How does a helicopter stay up?
    - How do I tell one kind of tree or mushroom from another?
    - Why is my fruit going mouldy?
    - What does a goalkeeper or a midfielder do?
    - What gets wetter the more it dries?
    - How do bacteria and viruses spread?
    - What is a recession, and what happens to shares in one?
