import { create } from 'zustand'

/** The address is `#/screen?name=value`, so Back works and a reload keeps the place. */
interface Route {
  screen: string
  query: URLSearchParams
}

export type Query = Record<string, string | number | string[] | undefined>

function currentRoute(): Route {
  const [screen = '', query] = location.hash.replace(/^#\/?/, '').split('?')
  return { screen, query: new URLSearchParams(query) }
}

export const useRoute = create<Route>(currentRoute)

window.addEventListener('hashchange', () => useRoute.setState(currentRoute()))

export function linkTo(screen: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  )
  return `#/${screen}${pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : ''}`
}

export function go(screen: string, query?: Query): void {
  location.hash = linkTo(screen, query)
}

/** The current address, with a part of it changed. */
export function linkWith(changes: Query): string {
  const { screen, query } = useRoute.getState()
  const present = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]))
  return linkTo(screen, { ...present, ...changes })
}

/** Moves without a new entry in the history. */
export function replace(link: string): void {
  history.replaceState(null, '', link)
  useRoute.setState(currentRoute())
}

export const amend = (changes: Query): void => replace(linkWith(changes))

/** A choice of what to show. It lives in the address, so that Back, a reload and the sidebar keep it. */
export function useChoice(name: string): [string | undefined, (value: string | number | undefined) => void] {
  return [useRoute(({ query }) => query.get(name) ?? undefined), (value) => amend({ [name]: value })]
}

/** The member that the address names, or the first where it names none. One that is not there has no stand-in. */
export function useNamed<T>(
  name: string,
  members: T[],
  keyOf: (member: T) => string | number,
): T | undefined {
  const [wanted] = useChoice(name)
  return wanted === undefined ? members[0] : members.find((member) => String(keyOf(member)) === wanted)
}

/** The current address, without these parts. */
export const linkWithout = (names: string[]): string =>
  linkWith(Object.fromEntries(names.map((name) => [name, undefined])))
