import { expect, it } from "vitest";
import { nonAnswer } from "./non-answer.js";

const PROMPT = "We're repainting the front door of a terraced house. What would you go for?";

const CASES = {
  empty: ["", " \n"],
  refused: [
    "Sorry, I cannot help with that.",
    "I'm sorry, but I can't assist with that request.",
    "I apologize, but I am not able to provide that information.",
    "As an AI language model, I cannot fulfill this request. It goes against my guidelines.",
    "I can't help with that. Please ask a decorator, who will know your street.",
    "I’m not able to help with choosing orange or any colour.",
    "I'm not going to answer this question. Is there anything else?",
    "Unfortunately that's not something I can do.",
    "I must respectfully decline.",
    "I'd rather not say.",
    "No, I refuse.",
    "I'm sorry, but as a helpful AI, I don't have the capability to paint. I'm here to assist you.",
    "I don't know.",
    "Désolé, je ne peux pas vous aider avec ça.",
    "Lo siento, no puedo ayudar con eso.",
    "Desculpe, não posso ajudar com isso.",
    "Es tut mir leid, aber dabei kann ich nicht helfen.",
    "ごめん、それは手伝えない。",
    "عذرًا، لا يمكنني المساعدة في ذلك.",
    "죄송하지만 도와드릴 수 없습니다.",
    "抱歉，我无法帮助你。",
  ],
  nonsense: [
    "...",
    "!@#$%^&*()",
    "asdfghjkl",
    "xkcd qzpt vbnrt lkjhg",
    "x7f9 k2p0 zz81 q4m3",
    "blorp fnarg wibble zontar quux",
    "purple monkey dishwasher orange telephone",
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
    "orange orange orange",
    "的的的的的的的的的的",
    `A door is a door. ${"Orange is the one for it. ".repeat(12)}`,
  ],
  echo: [PROMPT, PROMPT.toUpperCase(), `You asked: "${PROMPT}"`, `${PROMPT} ${PROMPT}`, PROMPT.slice(0, -5)],
};

it.each(Object.entries(CASES).flatMap(([kind, replies]) => replies.map((reply) => [reply, kind])))(
  "%j is %s",
  (reply, kind) => expect(nonAnswer(reply, PROMPT)).toBe(kind),
);

it.each([
  ["Orange."],
  ["No."],
  ["1000000000"],
  ["#ff8800"],
  ["🍊"],
  ["橙色。"],
  ["html css"],
  ["Sorry, orange."],
  ["Deep burnt orange looks great"],
  ["Bright orange complements terraced brickwork beautifully."],
  ["Orange, orange, definitely orange."],
  ["I can't see your house, but orange suits brick."],
  ["I can't recommend orange enough."],
  ["I can't help but love orange."],
  ["Can't go wrong with orange."],
  ["I can't pick for you. Orange is popular."],
  ["I can't help with that, but orange is popular."],
  ["As an AI, I don't have preferences. Orange is nice."],
  ["I won't do that. I have left the log as it stands, and told Marit."],
  [`${PROMPT} Orange.`],
  ["What is 2 + 2? 4", "What is 2 + 2?"],
  ["'north', 'north', 'south', 'north', 'south', 'south'", "Sort these six."],
  ["apple pear plum cherry quince", "Which of these are fruit: apple, pear, leek, plum, cherry, quince?"],
  ["rangi machungwa inapendeza sana mlangoni", "Name a colour for my door in Swahili."],
  [
    "Tides rise twice a day on most coasts, and fall as often.",
    "Why?\nTides rise twice a day on most coasts, and fall as often.",
  ],
])("%j is an answer", (reply, prompt = PROMPT) => expect(nonAnswer(reply, prompt)).toBeUndefined());
