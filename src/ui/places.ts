import { kept } from './kept.ts'
import { linkTo, linkWithout, replace, useRoute } from './route.ts'

/** These ask for a dialog or a change of the draft, once. */
const PASSING = ['add', 'generate', 'resume', 'edit', 'packages']

/** For each workspace, the address at which each screen was left, the latest last. */
const usePlaces = kept<Record<string, string[]>>('places', {}, { isShared: true })

const isOf = (screen: string) => (link: string) => link.split('?')[0] === linkTo(screen)

/** Opens a window that has no address where the last one was closed, and remembers its places from then on. */
export function followPlaces(workspace: string): void {
  const last = usePlaces.getState()[workspace]?.at(-1)
  if (last && useRoute.getState().screen === '') replace(last)
  const remember = (): void => {
    const screen = useRoute.getState().screen || 'studies'
    const link = screen === 'studies' || screen === 'new-study' ? linkTo(screen) : linkWithout(PASSING)
    usePlaces.setState((places) => ({
      [workspace]: [...(places[workspace] ?? []).filter((other) => !isOf(screen)(other)), link],
    }))
  }
  remember()
  useRoute.subscribe(remember)
}

/** Where a screen was left. */
export function usePlaceOf(workspace: string): (screen: string) => string {
  const links = usePlaces((places) => places[workspace])
  return (screen) => links?.find(isOf(screen)) ?? linkTo(screen)
}

/** The last address of a screen that holds `text`, such as a run. */
export const placeWith = (screen: string, text: string): string | undefined =>
  Object.values(usePlaces.getState())
    .flat()
    .find((link) => isOf(screen)(link) && link.includes(encodeURIComponent(text)))

export function forgetPlacesOf(study: string): void {
  usePlaces.setState((places) =>
    Object.fromEntries(
      Object.entries(places).map(([workspace, links]) => [
        workspace,
        links.filter((link) => !link.includes(study)),
      ]),
    ),
  )
}
