import { expect, it } from 'vitest'
import '../../../src/benchmarks/index.ts'
import { ownerOf } from '../../../src/engine/transfer/dropped.ts'
import { scratch, write } from '../../support/files.ts'

const RULE = 'lambda x, y, z: x < y'

it.each([
  ['wilt', 'rules.txt', `# mine\n${RULE}\n`],
  ['wilt', 'rules.txt', `My rules\n${RULE}\n`],
  ['wilt', 'rules.csv', `id;rule\na;${RULE}\n`],
  ['wilt', 'rules.jsonl', `{"rule": "${RULE}"}\n`],
  ['induction', 'tasks.csv', 'rule,input,output\nlambda x: x,1,1\n'],
  ['induction', 'tasks.jsonl', '{"rule": "lambda x: x", "train": [], "test": []}\n'],
  ['induction', 'unknown.csv', 'x,y\n1,2\n'],
  ['questions', 'set.csv', 'question,answer\nlambda x: x + 1 gives what for 1?,2\n'],
  ['questions', 'set.csv', 'question,answer,rule\nWhat comes after 1?,2,lambda x: x + 1\n'],
  [null, 'replies.csv', 'Model;Item;Response\nm;1;def fn(x): pass\n'],
  [null, 'unknown.jsonl', '{"model": "m", "item": 1, "response": "def fn(x): pass"}\n'],
])('gives %s the dropped file %s with %j', async (owner, name, text) => {
  expect(await ownerOf(write(scratch(), name, text))).toBe(owner)
})
