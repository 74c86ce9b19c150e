openapi: 3.1.0
info:
  title: ocrc serve
  version: "1"
  description: >
    Reads the text in pictures and PDF files. Parameters may also be sent as fields of a form or as
    keys of a JSON body. An unknown one is refused.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security: [{}, {apiKey: []}]

paths:
  /v1/ocr:
    post:
      operationId: read
      summary: Find and read the text of every page
      parameters:
        - $ref: "#/components/parameters/name"
        # The server adds the options here.
      requestBody: {$ref: "#/components/requestBodies/Pictures"}
      responses:
        "200": {$ref: "#/components/responses/Pages"}
        4XX: {$ref: "#/components/responses/ClientFault"}
        5XX: {$ref: "#/components/responses/ServerFault"}

  /v1/recognize:
    post:
      operationId: recognize
      summary: Read each picture as one upright line
      description: Each picture gives a page with exactly one line, whose box is the whole picture.
      parameters:
        - $ref: "#/components/parameters/name"
        # The server adds the options here.
      requestBody: {$ref: "#/components/requestBodies/Pictures"}
      responses:
        "200": {$ref: "#/components/responses/Pages"}
        4XX: {$ref: "#/components/responses/ClientFault"}
        5XX: {$ref: "#/components/responses/ServerFault"}

  /v1/page:
    post:
      operationId: drawPage
      summary: Give one page of one file as the pixels that its boxes refer to
      parameters:
        - $ref: "#/components/parameters/name"
        # The server adds the options here.
      requestBody: {$ref: "#/components/requestBodies/Pictures"}
      responses:
        "200":
          description: The page, upright and opaque.
          content: {image/png: {}}
        4XX: {$ref: "#/components/responses/ClientFault"}
        5XX: {$ref: "#/components/responses/ServerFault"}

  /v1/info:
    get:
      operationId: info
      summary: The model, the devices and the limits
      responses:
        "200":
          description: The server's settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Info"}}}
        4XX: {$ref: "#/components/responses/ClientFault"}

  /healthz:
    get:
      operationId: health
      summary: Whether any device can read
      security: []
      responses:
        "200":
          description: One can.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        4XX: {$ref: "#/components/responses/ClientFault"}
        5XX: {$ref: "#/components/responses/ServerFault"}

  /metrics:
    get:
      operationId: metrics
      summary: Counts and times, for Prometheus
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/ClientFault"}

components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: Needed if the server was started with a key.

  parameters:
    name:
      name: name
      in: query
      description: What to call a picture that has no file name. Several are numbered from 1.
      schema: {type: string, default: picture}

  requestBodies:
    Pictures:
      required: true
      description: >
        PDF, PNG, JPEG, TIFF, WebP, BMP, GIF, PNM or JPEG 2000, told by content. A body of any type
        but a form or JSON is the file itself.
      content:
        application/octet-stream:
          schema: {type: string, format: binary}
        multipart/form-data:
          schema:
            type: object
            required: [file]
            properties:
              file: {type: array, items: {type: string, format: binary}}
        application/json:
          schema:
            type: object
            required: [image]
            properties:
              image:
                description: Base64, or a `data:` URL of it.
                oneOf: [{type: string}, {type: array, items: {type: string}}]

  responses:
    Pages:
      description: What `ocrc read` writes. If any page fails, the whole request does.
      headers:
        Server-Timing:
          description: >
            Milliseconds of `queue`, `decode`, `read` (which includes `det`, `boxes` and `rec`) and
            `total`. Those of several pages are added up.
          required: true
          schema: {type: string}
        Ocrc-Unread-Lines:
          description: How many lines are in scripts that the model cannot read.
          required: true
          schema: {type: integer}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Page"}
        application/x-ndjson:
          schema: {type: string, description: "For several pages: a Page on each row."}
        text/plain: {}
        text/tab-separated-values: {}
        text/markdown: {}
        text/csv: {}
        text/html: {}
        application/xhtml+xml: {}
        application/pdf: {}
    ClientFault:
      description: >
        400 `bad_request`, 401 `bad_key`, 403 `foreign_page`, 404 `not_found`, 405 `wrong_method`,
        408 `slow_client`, 413 `too_large`, 422 `bad_picture`, or 429 `busy` with Retry-After.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    ServerFault:
      description: 500 `server_fault`, or 503 `no_device`, `out_of_memory` or `timeout` with Retry-After.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Page:
      type: object
      required: [file, page, width, height, turn, lines, unread]
      properties:
        file: {type: string}
        page: {type: integer, minimum: 1, description: Counts within its file.}
        width: {type: integer}
        height: {type: integer}
        turn: {type: integer, enum: [0, 90, 180, 270], description: How far it lies turned clockwise.}
        unread:
          type: array
          description: The lines in a script that the model cannot read. They are not among `lines`.
          items:
            type: object
            required: [box, script]
            properties:
              box: {$ref: "#/components/schemas/Box"}
              script: {type: string, description: "ISO 15924, such as Cyrl."}
              language: {type: string, description: Only where the model lacks just its letters.}
              region: {type: integer, minimum: 0}
        short_of_memory: {const: true, description: "It was read in smaller tiles, so boxes may differ."}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
        blocks:
          description: The page as a document, in reading order. Absent if none was built.
          type: array
          items: {$ref: "#/components/schemas/Block"}
    Block:
      type: object
      required: [type, box, lines]
      properties:
        type:
          type: string
          enum: [paragraph, heading, item, table, caption, figure, formula, footnote, code, furniture]
        level: {type: integer, minimum: 1, maximum: 6, description: Of a heading or an item.}
        marker: {type: string, description: "Of an item: its bullet or its number."}
        continues: {const: true, description: It is the rest of a block of the page before.}
        text: {type: string, description: "Its lines, joined. A table has cells instead."}
        box: {$ref: "#/components/schemas/Box"}
        lines: {$ref: "#/components/schemas/LineNumbers"}
        rows: {type: integer}
        columns: {type: integer}
        header_rows: {type: integer}
        repeated_rows: {type: integer, description: "Of a table that continues: its header again."}
        cells: {type: array, items: {$ref: "#/components/schemas/Cell"}}
    Cell:
      type: object
      required: [row, column, row_span, column_span, text, box, lines]
      properties:
        row: {type: integer, minimum: 0}
        column: {type: integer, minimum: 0}
        row_span: {type: integer, minimum: 1}
        column_span: {type: integer, minimum: 1}
        text: {type: string}
        box: {$ref: "#/components/schemas/Box"}
        lines: {$ref: "#/components/schemas/LineNumbers"}
    LineNumbers:
      description: Places in the page's `lines`, from 0.
      type: array
      items: {type: integer, minimum: 0}
    Line:
      type: object
      required: [text, score, box, block, row, vertical, origin]
      properties:
        text: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        box: {$ref: "#/components/schemas/Box"}
        outline:
          description: "Only of a curved line: points along its top, and back along its bottom."
          type: array
          items: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
        block: {type: integer, description: "Its paragraph or table, from 0."}
        row: {type: integer, description: Shared with the lines beside it.}
        vertical: {type: boolean}
        origin: {type: string, enum: [pixels, file], description: "`file`: a PDF's own text."}
        region: {type: integer, description: "With `region`: which one, from 0."}
        words: {type: array, items: {$ref: "#/components/schemas/Word"}}
    Word:
      type: object
      required: [text, score, box]
      properties:
        text: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        box: {$ref: "#/components/schemas/Box"}
        characters: {type: array, items: {$ref: "#/components/schemas/Character"}}
    Character:
      type: object
      required: [text, score, box]
      properties:
        text: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        box: {$ref: "#/components/schemas/Box"}
    Score: {type: number, minimum: 0, maximum: 1}
    Box:
      description: Four corners as x, y. Clockwise; the text runs from the first to the second.
      type: array
      minItems: 4
      maxItems: 4
      items: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
    Info:
      type: object
      required: [version, model, devices, limits]
      properties:
        version: {type: string}
        model: {type: string, description: "A model's name, or a plan file's."}
        devices:
          type: array
          items:
            type: object
            required: [index, name, driver, variant, ready]
            properties:
              index: {type: integer}
              name: {type: string}
              driver: {type: string}
              variant: {type: string, description: The target of the kernels that it runs.}
              ready: {type: boolean}
        limits:
          type: object
          required: [body_bytes, memory_bytes, pixels, pages, queue, seconds]
          properties:
            body_bytes: {type: integer}
            memory_bytes: {type: integer}
            pixels: {type: integer}
            pages: {type: integer}
            queue: {type: integer}
            seconds: {type: number}
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              type: string
              enum: [bad_request, bad_key, foreign_page, not_found, wrong_method, slow_client,
                     too_large, bad_picture, busy, server_fault, no_device, out_of_memory, stuck,
                     timeout]
            message: {type: string, description: "The cause, and the way out."}
