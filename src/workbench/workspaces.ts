import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { isFolder } from '../base/disk.ts'
import { inputError } from '../base/errors.ts'
import { dataFolder, defaultWorkspace, typedPath } from '../base/paths.ts'
import { distinct } from '../figures/series.ts'
import { safeFileName } from '../files/output-files.ts'
import { recentThatExist } from './recent.ts'
import { createRouter, procedure } from './trpc.ts'

const text = z.string().trim().min(1)

export const workspaces = createRouter({
  list: procedure.query(({ ctx: { siblings, lab } }) => {
    const usual = defaultWorkspace()
    const open = siblings.all.map((workbench) => workbench.lab.path)
    const paths = distinct([...recentThatExist('workspaces'), ...open, usual])
    return {
      folder: dataFolder(),
      recent: paths.map((path) => ({
        path,
        isShown: path === lab.path,
        isUsual: path === usual,
        running: siblings.all.find((one) => one.lab.path === path)?.progresses.length ?? 0,
      })),
    }
  }),
  open: procedure.input(z.object({ path: text })).mutation(({ ctx, input }) => {
    const path = typedPath(input.path)
    if (isFolder(path)) throw inputError(`${path} is a folder. Name the workspace in it, which ends in .db.`)
    if (!existsSync(path) && path !== defaultWorkspace())
      throw inputError(`There is no workspace at ${path}. Check the path, or make a new one.`)
    ctx.siblings.show(path)
  }),
  create: procedure.input(z.object({ folder: text, name: text })).mutation(({ ctx, input }) => {
    const folder = typedPath(input.folder)
    if (!isFolder(folder)) throw inputError(`There is no folder ${folder}. Choose one that exists.`)
    const path = join(folder, `${safeFileName(input.name).replace(/\.db$/i, '')}.db`)
    if (existsSync(path)) throw inputError(`${path} exists already. Open it, or choose another name.`)
    ctx.siblings.show(path)
  }),
})
