import { useQuery } from '@tanstack/react-query'
import { Dices, Flag, FlaskConical, Gavel } from 'lucide-react'
import type { ComponentProps, FormEvent, ReactNode } from 'react'
import { counted } from '../../../figures/format.ts'
import { Button } from '../../../ui/button.tsx'
import { Card } from '../../../ui/card.tsx'
import { ConfirmButton } from '../../../ui/dialog.tsx'
import { binding, TextField, wholeNumber } from '../../../ui/fields.tsx'
import { kept } from '../../../ui/kept.ts'
import { Notice } from '../../../ui/notice.tsx'
import { checkWorkspaceVersion, refresh, UNWATCHED, useAction } from '../../../ui/query.ts'
import { go } from '../../../ui/route.ts'
import { Loaded, Screen } from '../../../ui/screen.tsx'
import { SelectField } from '../../../ui/select.tsx'
import { SampleButton } from '../../../ui/study/study-progress.tsx'
import type { GameInPlay } from '../queries/person-game.ts'
import { api, trpc } from './api.ts'
import { TestResult } from './game.tsx'

/** What is typed on this screen. The game itself is the core's. */
const useTyped = kept('play', { split: 'lite', number: '', seed: '', numbers: '', guess: '' })

export function PlayScreen(): ReactNode {
  const loaded = useQuery(trpc.wilt.play.current.queryOptions())
  return (
    <Screen title="Play WILT" controls={<SampleButton benchmark="wilt" />}>
      <Loaded query={loaded}>{(game) => (game ? <Board game={game} /> : <Setup />)}</Loaded>
    </Screen>
  )
}

/** A form whose fault shows beside it, and leaves what was typed. */
function MoveForm(
  props: ComponentProps<typeof Button> & { send(): Promise<void>; verb: string; busyVerb?: string },
): ReactNode {
  const { send, verb, busyVerb = verb, children, ...button } = props
  const { isPending, error, run } = useAction()
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    run(send)
  }
  return (
    <form className="move-form input-row wraps" onSubmit={submit}>
      {children}
      <Button type="submit" aria-busy={isPending} {...button}>
        {isPending ? busyVerb : verb}
      </Button>
      {error && <Notice tone="error">{error}</Notice>}
    </form>
  )
}

function Setup(): ReactNode {
  const splits = useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: 'wilt' }, UNWATCHED))
  const { split, number, seed } = useTyped()
  const bind = binding({ split, number, seed }, useTyped.setState)
  const send = async (): Promise<void> => {
    await api.wilt.play.start.mutate({
      split,
      number: wholeNumber(number, 'A rule number'),
      seed: wholeNumber(seed, 'A seed') ?? 0,
    })
    void refresh(trpc.wilt.play.current.queryFilter())
  }
  return (
    <Card
      title="Play a hidden rule"
      className="wilt-setup"
      caption="A hidden rule says true or false of three numbers. Test up to 30 triples, then guess once. You get the models' oracle, budget, judge and points. Your first game on a rule appears beside the models' games on its split."
    >
      <Loaded query={splits}>
        {(offered) => (
          <MoveForm send={send} icon={Dices} look="primary" verb="Start the game" busyVerb="Starting…">
            <SelectField
              label="Split"
              options={offered.map(({ name, items }) => ({
                value: name,
                label: `${name} (${counted(items, 'rule')})`,
              }))}
              {...bind('split')}
            />
            <TextField label="Rule number" placeholder="Random" {...bind('number')} />
            {split === 'fresh' && <TextField label="Seed" placeholder="0" {...bind('seed')} />}
          </MoveForm>
        )}
      </Loaded>
    </Card>
  )
}

function Board({ game }: { game: GameInPlay }): ReactNode {
  const { split, number, board, parameters, budget, tests } = game
  const { numbers, guess } = useTyped()
  const bind = binding({ numbers, guess }, useTyped.setState)

  const left = budget - tests.length
  const isSingle = board === 'hundred-single'

  const test = async (): Promise<void> => {
    await api.wilt.play.test.mutate({ text: numbers })
    useTyped.setState((typed) => (typed.numbers === numbers ? { numbers: '' } : {}))
    void refresh(trpc.wilt.play.current.queryFilter())
  }
  const end = async (text: string | null): Promise<void> => {
    const { run, ordinal, repeat } = await api.wilt.play.guess.mutate({ text })
    useTyped.setState({ number: '', numbers: '', guess: '' })
    go('side', { run, item: ordinal, repeat })
    await checkWorkspaceVersion()
  }
  return (
    <div className="panes wilt-play">
      <Card
        title={number === undefined ? `A random rule of ${split}` : `Rule ${number} of ${split}`}
        caption={`It says true or false of ${isSingle ? 'one number' : 'three numbers'} (${parameters}), ${board === 'numbers' ? 'whole or decimal, positive or not' : 'whole and from 1 to 100'}. A correct guess earns 1,000 points, and up to 100 more for unused tests.`}
        controls={
          <ConfirmButton
            icon={Flag}
            question="Give up this game?"
            description="You see the rule, and the game is stored as one without a guess."
            verb="Give up"
            action={() => end(null)}
          >
            Give up
          </ConfirmButton>
        }
      >
        {game.isPractice && (
          <Notice>You have seen this rule, so this game is practice, and stands beside no model's.</Notice>
        )}
        <MoveForm send={test} icon={FlaskConical} verb="Test" disabled={left === 0}>
          <TextField
            label="Numbers to test"
            placeholder={isSingle ? '12' : '2, 4, 6'}
            {...bind('numbers')}
            autoFocus
          />
        </MoveForm>
        <MoveForm
          send={() => end(guess)}
          icon={Gavel}
          look="primary"
          verb="Guess"
          busyVerb="Judging…"
          disabled={!guess.trim()}
        >
          <TextField
            label="Your one guess, in Python"
            placeholder={isSingle ? 'x % 7 == 3' : 'x + y > z and x != 0'}
            {...bind('guess')}
          />
        </MoveForm>
      </Card>
      <Card title="Your tests" caption={`${left} of ${budget} left`}>
        {tests.length === 0 && <p className="muted">Results appear here, the latest first.</p>}
        <ul aria-live="polite" aria-label="Results" tabIndex={tests.length > 0 ? 0 : undefined}>
          {tests
            .map((one, i) => (
              <li key={i}>
                <span className="muted">{i + 1}</span>
                <TestResult {...one} />
              </li>
            ))
            .toReversed()}
        </ul>
      </Card>
    </div>
  )
}
