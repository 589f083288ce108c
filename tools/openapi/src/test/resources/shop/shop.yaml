openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example/v2"}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Api-Key}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}
  schemas:
    Named:
      required: [name]
      properties:
        name: {type: string, pattern: "^[a-z]+$", maxLength: 8}
    Category:
      description: "A \"shelf\" */ \\u0022); System.exit(1); // $L $S é 😀"
      allOf:
        - $ref: "#/components/schemas/Named"
        - properties:
            id: {type: integer, readOnly: true}
            class: {type: [string, "null"]}
            count: {type: integer, exclusiveMinimum: 0, default: 3}
            "2fa-code\"; //": {type: string, enum: ["a\"b", null]}
            apiToken: {type: string}
            tokenType: {type: string}
            pin: {type: string, writeOnly: true}
            children: {type: array, items: {$ref: "#/components/schemas/Category"}}
            labels: {type: object, additionalProperties: {type: string}}
            extra: {type: object}
            spec: {$ref: "parts/parts.yaml#/Price"}
            source:
              oneOf:
                - {title: Git, required: [url], properties: {url: {type: string}, depth: {type: integer}}}
                - {required: [bucket], properties: {bucket: {type: string}, depth: {type: integer}}}
paths:
  /categories:
    get:
      parameters: [{name: page_token, in: query, schema: {type: string}}, {name: name, in: query, schema: {type: string}}]
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Category"}}
                  nextPageToken: {type: string}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
      responses: {201: {description: Made}}
  /categories/{categoryId}:
    get:
      responses: {200: {content: {application/json: {schema: {properties: {data: {$ref: "#/components/schemas/Category"}}}}}}}
    patch:
      requestBody: {content: {application/merge-patch+json: {schema: {$ref: "#/components/schemas/Category"}}}}
      responses: {204: {description: Changed}}
    delete:
      responses: {204: {description: Gone}}
  /categories/{id}/prices:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "parts/parts.yaml#/Price"}}}}
      responses: {201: {description: Made}}
  /categories/{id}/prices/{priceId}:
    get:
      responses: {200: {content: {application/json: {schema: {$ref: "parts/parts.yaml#/StoredPrice"}}}}}
    delete:
      responses: {204: {description: Gone}}
  /reports/{id}:
    get:
      responses: {200: {description: A report}}
  /mirrors/{id}:
    get:
      responses: {200: {content: {application/json: {schema: {$ref: "https://schemas.invalid/mirror.json"}}}}}
    put:
      responses: {204: {description: Made}}
    delete:
      responses: {204: {description: Gone}}
